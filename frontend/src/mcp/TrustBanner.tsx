import { ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { recall, remember } from "../store/storage";
import { plural } from "../ui/format";
import { review } from "./review";
import { useServers } from "./useServers";
import "./mcp.css";

export function TrustBanner({ project }: { project: string }) {
  const { value } = useServers(false);
  const key = `untrusted.${project}`;
  const [dismissed, setDismissed] = useState(() => recall(key));
  if (!value || value.trusted || value.brought.files.length === 0) return null;
  const version = value.brought.digest || "unreadable";
  if (version === dismissed) return null;
  const waiting = value.servers.filter((server) => server.state === "untrusted").length;
  return (
    <div className="banner trust-banner">
      <ShieldQuestionMark />
      <p>
        <b>Not trusted.</b>{" "}
        {waiting > 0
          ? `This project brings ${plural(waiting, "MCP server")}.`
          : "This project brings settings that can start programs."}
      </p>
      <button type="button" className="link" onClick={review}>
        Review
      </button>
      <button
        type="button"
        className="link muted"
        onClick={() => {
          remember(key, version);
          setDismissed(version);
        }}
      >
        Not now
      </button>
    </div>
  );
}
