import { ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { recall, remember } from "../store/storage";
import { t } from "../words/t";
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
        <b>{t("Not trusted.")}</b>{" "}
        {waiting > 0
          ? t("This project brings {count} MCP server.|This project brings {count} MCP servers.", { count: waiting })
          : t("This project brings settings that can start programs.")}
      </p>
      <button type="button" className="link" onClick={review}>
        {t("Review#trust")}
      </button>
      <button
        type="button"
        className="link muted"
        onClick={() => {
          remember(key, version);
          setDismissed(version);
        }}
      >
        {t("Not now")}
      </button>
    </div>
  );
}
