import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { said } from "../words/said";
import { sentence } from "./format";

/** Shows an error where it happened, if there is one. */
export function Failure({ error, children }: { error: { message: string } | null | undefined; children?: ReactNode }) {
  if (!error) return null;
  return (
    <div className="failure" role="alert">
      <CircleAlert />
      <span>{sentence(said(error.message))}</span>
      {children}
    </div>
  );
}
