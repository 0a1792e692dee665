import { useStore } from "../store/store";
import { useCall } from "../ui/useLoad";

/** The servers and the project's trust, fetched again whenever the app's state changes. */
export function useServers(start: boolean) {
  const app = useStore((state) => state.app);
  return useCall("mcp", { start }, app);
}
