import { call } from "../api/client";
import type { Preferences } from "../api/types.gen";
import { refresh } from "../store/feed";

/** Saves some of the preferences, and settles once the page has them. */
export function prefer(some: Partial<Preferences>): Promise<void> {
  return call("prefer", some).then(refresh);
}
