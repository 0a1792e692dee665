// What the first screen of a new thread does not need.
export { Timelines } from "../timeline/Timelines";
export { Overlays } from "./Overlays";
