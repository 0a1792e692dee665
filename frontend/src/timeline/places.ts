import { create } from "zustand";
import { forgetRows } from "../store/feed";
import { select } from "../store/store";

/** A row, and how far below the top of the view it starts, in pixels. */
export interface Place {
  seq: number;
  /** Tells apart the rows of one seq, such as a reply and its reasoning. */
  index?: number;
  /** Names the row by a call in it, which is opened. */
  call?: string;
  offset: number;
  /** The reader was sent here, so the row is pointed out. */
  found?: boolean;
}

/** Where the reader left each thread. One that was left at its end has no entry. */
export const places = new Map<string, Place>();

/** The folds that the reader has opened, without which a place inside one would be lost. */
export const useUnfolded = create<Record<string, boolean>>(() => ({}));

/** Counts the jumps, so that a thread which is already open moves too. */
export const useJumps = create(() => 0);

/** Opens a thread at the row with a seq, or with a call. */
export function jumpTo(thread: string, seq: number, call?: string) {
  places.set(thread, { seq, call, offset: 80, found: true });
  // The row may be newer than those that were kept.
  forgetRows(thread);
  select(thread);
  useJumps.setState((jumps) => jumps + 1, true);
}
