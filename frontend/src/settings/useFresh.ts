import { useState } from "react";
import { useLoad } from "../ui/useLoad";

/** Like useLoad, for what the page itself goes on to change. */
export function useFresh<T>(load: () => Promise<T>) {
  const [latest, setLatest] = useState(() => load);
  return { ...useLoad(latest), reload: () => setLatest(() => () => load()) };
}
