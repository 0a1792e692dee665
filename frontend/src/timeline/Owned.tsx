import { Lock } from "lucide-react";
import type { Thread } from "../api/types.gen";
import { Paths } from "../ui/Paths";
import { tx } from "../words/t";

/** The files that no other agent may edit while this helper works. */
export function Owned({ helper }: { helper: Thread | undefined }) {
  if (!helper?.files?.length) return null;
  return (
    <p className="owned">
      <Lock />
      <span>{tx("Owns {files} while it works", { files: <Paths paths={helper.files} /> })}</span>
    </p>
  );
}
