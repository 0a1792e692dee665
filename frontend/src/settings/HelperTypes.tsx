import { TriangleAlert } from "lucide-react";
import type { Catalog, HelperType } from "../api/types.gen";
import { Badge } from "../ui/Badge";
import { Dialog } from "../ui/Dialog";
import { dollars, plural, sentence } from "../ui/format";
import "./settings.css";

const example = `---
label: EMC check
description: Checks a layout for EMC risks before it is ordered.
---
Look at return paths, decoupling and connector filtering.`;

export function HelperTypes({ catalog: { types, skipped } }: { catalog: Catalog }) {
  return (
    <Dialog title="Helper types" description="The kinds of helper that the agent can start in this project.">
      {skipped.length > 0 && (
        <section className="section">
          <h3 className="amber">{plural(skipped.length, "file")} skipped</h3>
          <ul className="plain-list boxed skipped">
            {skipped.map(({ file, reason, message }) => (
              <li key={file} className="type">
                <TriangleAlert className="amber" />
                <div>
                  <p className="type-head">
                    <code>{file}</code> <span className="chip amber">{reason}</span>
                  </p>
                  <p className="type-text">{sentence(message)}</p>
                </div>
              </li>
            ))}
          </ul>
        </section>
      )}
      <ul className="plain-list boxed" aria-label="Types">
        {types.map((type) => (
          <TypeItem key={type.name} type={type} />
        ))}
      </ul>
      <section className="section">
        <h3>Add your own</h3>
        <p>
          Save a file like this as <code>.embedr/agents/emc-check.md</code>. It can be used in your next message.
        </p>
        <pre className="code-block verbatim">{example}</pre>
      </section>
    </Dialog>
  );
}

function TypeItem({ type }: { type: HelperType }) {
  const traits = [
    type.replaces && "Replaces built-in",
    type.mode === "fork" && "Starts from the conversation",
    type.model,
    type.effort && `Effort: ${type.effort}`,
    type.maxCost && `At most ${dollars(type.maxCost)}`,
    type.maxMinutes && `At most ${plural(type.maxMinutes, "minute")}`,
    type.maxSteps && `At most ${plural(type.maxSteps, "step")}`,
  ].filter((trait) => typeof trait === "string" && trait !== "");
  return (
    <li className="type">
      <Badge type={type.name} />
      <div>
        <p className="type-head">
          <b>{type.label}</b> {type.label !== type.name && <code className="muted">{type.name}</code>}{" "}
          <span className="type-source">{type.source}</span>
        </p>
        <p className="type-text">{type.description}</p>
        {traits.length > 0 && (
          <p className="type-traits">
            {traits.map((trait) => (
              <span key={String(trait)} className="chip">
                {trait}
              </span>
            ))}
          </p>
        )}
      </div>
    </li>
  );
}
