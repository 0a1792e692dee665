import { Clapperboard, TriangleAlert, Unplug } from "lucide-react";
import { useEffect, useState } from "react";
import type { ApiError } from "../api/client";
import type { AppState } from "../api/types.gen";
import { TrustBanner } from "../mcp/TrustBanner";
import { chooseFolder, report } from "../store/actions";
import { useStore } from "../store/store";
import { Logo } from "../ui/Badge";
import { sentence } from "../ui/format";
import { said } from "../words/said";
import { t } from "../words/t";

function explain(outage: ApiError): string {
  if (outage.code === "forbidden") return t("This page’s address is not valid. Open the one that Fanout printed last.");
  if (outage.code === "unreachable") return t("Fanout is not answering. Trying again…");
  return sentence(said(outage.message));
}

/** What is true of the whole app, whichever thread is open. */
export function Banners({ app }: { app: AppState }) {
  const outage = useStore((state) => state.outage);
  return (
    <>
      {app.project?.demo && (
        <div className="banner">
          <Clapperboard />
          <p>
            <b>{t("Scripted demo.")}</b> {t("The replies are written in advance; the tools really run.")}
          </p>
          <button type="button" className="link" onClick={() => report(chooseFolder())}>
            {t("Open your project")}
          </button>
        </div>
      )}
      {app.project && <TrustBanner project={app.project.dir} />}
      {outage && (
        <div className="banner" data-tone="red" role="alert">
          <Unplug />
          <p>
            <b>{t("Disconnected.")}</b> {explain(outage)}
          </p>
        </div>
      )}
      {app.problem && (
        <div className="banner" data-tone="amber" role="alert">
          <TriangleAlert />
          <p>{sentence(said(app.problem))}</p>
        </div>
      )}
    </>
  );
}

/** Most first answers come sooner, and painting a splash would only hold them up. */
const splashAfterMillis = 300;

/** The whole window, before the first answer. */
export function Connecting() {
  const outage = useStore((state) => state.outage);
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), splashAfterMillis);
    return () => clearTimeout(timer);
  }, []);
  if (!slow && !outage) return null;
  return (
    <main className="splash" aria-busy={!outage}>
      <Logo size={38} />
      <h1 className={outage ? undefined : "unseen"}>{outage ? t("Disconnected") : t("Starting Fanout")}</h1>
      {outage && <p role="alert">{explain(outage)}</p>}
    </main>
  );
}
