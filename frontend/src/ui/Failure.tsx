import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { said } from "../words/said";
import { t } from "../words/t";
import { sentence } from "./format";

interface Props {
  error: { message: string } | null | undefined;
  onRetry?: () => void;
  children?: ReactNode;
}

/** Shows an error where it happened, if there is one. */
export function Failure({ error, onRetry, children }: Props) {
  if (!error) return null;
  return (
    <div className="failure" role="alert">
      <CircleAlert />
      <span>{sentence(said(error.message))}</span>
      {onRetry && (
        <button type="button" className="link" onClick={onRetry}>
          {t("Try again")}
        </button>
      )}
      {children}
    </div>
  );
}
