import { said, sayings } from "../words/said";
import { t } from "../words/t";
import type { Code, Problem, Routes } from "./types.gen";

/** A refusal by Fanout or, with the code "unreachable", no answer at all. */
export class ApiError extends Error {
  readonly code: Code | "unreachable";

  constructor(message: string, code: Code | "unreachable") {
    super(message);
    this.code = code;
  }
}

export async function call<Name extends keyof Routes>(
  name: Name,
  input: Routes[Name]["in"],
  signal?: AbortSignal,
): Promise<Routes[Name]["out"]> {
  const token = new URLSearchParams(location.search).get("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  let response: Response;
  let body: unknown;
  try {
    // The body must be a string: a Blob crashes WebKitGTK.
    response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(input), signal });
    body = await response.json();
  } catch {
    throw new ApiError(t("Fanout is not answering. Check that it is still running, then try again."), "unreachable");
  }
  await sayings;
  if (response.status !== 200) {
    const problem = body as Problem;
    throw new ApiError(said(problem.message), problem.code);
  }
  return body as Routes[Name]["out"];
}

/** A key that makes a repeated request harmless. Plain HTTP off loopback has no crypto.randomUUID. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(error instanceof Error ? error.message : String(error), "failed");
}
