import { create } from "zustand";
import { report } from "../store/actions";

/** Empty until its code has come. React.lazy would hold it back for a further 300 ms. */
export const useLater = create<Partial<typeof import("./later")>>(() => ({}));

export function loadLater() {
  report(import("./later").then(({ Timelines, Overlays }) => useLater.setState({ Timelines, Overlays })));
}
