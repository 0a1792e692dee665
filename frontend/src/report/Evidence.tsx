import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Reference } from "../api/types.gen";
import { Words } from "../panel/pieces";
import { CallResult } from "../timeline/CallResult";
import { said } from "../words/said";
import { t } from "../words/t";
import { plainText } from "./placeReferences";
import { standings } from "./standings";

/** What a helper's log has, or lacks, for one reference. */
export function Evidence({ reference }: { reference: Reference }) {
  const { standing, why, excerpt, thread, call } = reference;
  const { icon, tone, title } = standings[standing];
  const [full, setFull] = useState(false);
  return (
    <>
      <p className="evidence-head">
        <span className={`chip ${tone}`}>
          {icon}
          {title}
        </span>
        <code className="clip">{plainText(reference)}</code>
      </p>
      <p>
        <Words text={said(why)} />
      </p>
      {excerpt && <pre className="code-block verbatim">{excerpt}</pre>}
      {thread && call && (
        <>
          <button type="button" className="fold" aria-expanded={full} onClick={() => setFull(!full)}>
            {t("The call’s full result")}
            <ChevronRight className="chevron" />
          </button>
          {full && (
            <div className="call-detail">
              <CallResult thread={thread} call={call} subject={plainText(reference)} over />
            </div>
          )}
        </>
      )}
    </>
  );
}
