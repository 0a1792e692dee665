// What the first screen of a new thread does not need: a third of the page's code.
export { Timeline } from "../timeline/Timeline";
export { Overlays } from "./Overlays";
