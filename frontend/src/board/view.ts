import type { Finding, Picture, Place } from "../api/types.gen";
import type { Size } from "../ui/useSize";
import { said } from "../words/said";

export interface Point {
  x: number;
  y: number;
}

/** The point at the middle of the stage, in millimetres from the picture's top left, and the zoom, where 1 fits. */
export interface View extends Point {
  zoom: number;
}

const margin = 14;
const mostPixelsPerMm = 400;

export function fitted(picture: Picture): View {
  return { x: picture.width / 2, y: picture.height / 2, zoom: 1 };
}

function fitScale(picture: Picture, { width, height }: Size): number {
  return Math.max(0.01, Math.min((width - 2 * margin) / picture.width, (height - 2 * margin) / picture.height));
}

/** Where the picture lies on the stage, in pixels, and the pixels in a millimetre. */
export function layout(view: View, picture: Picture, stage: Size) {
  const scale = fitScale(picture, stage) * view.zoom;
  return {
    scale,
    left: stage.width / 2 - view.x * scale,
    top: stage.height / 2 - view.y * scale,
    width: picture.width * scale,
    height: picture.height * scale,
  };
}

export function pointOf(place: Place, picture: Picture): Point {
  const x = place.x - picture.x;
  return { x: picture.mirrored ? picture.width - x : x, y: place.y - picture.y };
}

/** A view of a point with enough around it to tell where it is. */
export function closeUp(point: Point, picture: Picture, stage: Size): View {
  const millimetres = picture.view === "schematic" ? 50 : 9;
  return { ...point, zoom: Math.max(1, Math.min(stage.width, stage.height) / millimetres / fitScale(picture, stage)) };
}

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

/** Moves the picture by some pixels, but never out of sight. */
export function panned(view: View, by: Point, picture: Picture, stage: Size): View {
  const { scale } = layout(view, picture, stage);
  return {
    x: clamp(view.x - by.x / scale, Math.min(0, view.x), Math.max(picture.width, view.x)),
    y: clamp(view.y - by.y / scale, Math.min(0, view.y), Math.max(picture.height, view.y)),
    zoom: view.zoom,
  };
}

/** Zooms, holding still the point that is some pixels from the middle of the stage. */
export function zoomed(view: View, factor: number, about: Point, picture: Picture, stage: Size): View {
  const fit = fitScale(picture, stage);
  const zoom = clamp(view.zoom * factor, 1, Math.max(1, mostPixelsPerMm / fit));
  if (zoom === 1) return fitted(picture);
  const growth = zoom / view.zoom - 1;
  return panned({ ...view, zoom }, { x: -about.x * growth, y: -about.y * growth }, picture, stage);
}

/** A place has no side, but KiCad's message names the layers: "Track on B.Cu". */
function sidesOf(message: string): string[] {
  const [front, back] = [/\bF\.[A-Z]/.test(message), /\bB\.[A-Z]/.test(message)];
  if (front === back) return ["top", "bottom"];
  return front ? ["top"] : ["bottom"];
}

/** The index of a picture that shows a finding, the current one if it does, or -1. */
export function pictureFor(
  { at, message }: Pick<Finding, "at" | "message">,
  pictures: Picture[],
  current: number,
): number {
  if (!at) return -1;
  const views = at.sheet ? ["schematic"] : sidesOf(said(message));
  const shows = (picture: Picture | undefined) => picture?.sheet === at.sheet && views.includes(picture.view);
  return shows(pictures[current]) ? current : pictures.findIndex(shows);
}
