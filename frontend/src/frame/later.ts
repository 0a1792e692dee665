// What the first screen of a new thread does not need.
export { Timeline } from "../timeline/Timeline";
export { Overlays } from "./Overlays";
