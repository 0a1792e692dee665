import { useEffect } from "react";
import { create } from "zustand";
import { call } from "../api/client";
import { useStore } from "../store/store";

const freshMillis = 5000;

interface Known {
  project?: string;
  /** Shallow files come first, and hidden ones last. */
  names: ReadonlySet<string>;
}

const depth = (path: string) => (path.startsWith(".") ? 100 : 0) + path.split("/").length;

const useKnown = create<Known>(() => ({ names: new Set() }));
let asked = { at: 0, key: "" };

/** The project's files. They are fetched again when a user of them appears after a while, or after an agent's edit. */
export function useFiles(): ReadonlySet<string> {
  const project = useStore((state) => state.app?.project?.dir);
  const edits = useStore((state) => (state.selected ? state.threads[state.selected]?.edits : 0));
  useEffect(() => {
    const key = `${project} ${edits}`;
    if (key === asked.key && Date.now() - asked.at < freshMillis) return;
    asked = { at: Date.now(), key };
    // Without the list, paths are only text and nothing is completed.
    call("files", {}).then(
      (files) => {
        if (key === asked.key)
          useKnown.setState({ project, names: new Set(files.sort((a, b) => depth(a) - depth(b))) });
      },
      () => {},
    );
  }, [project, edits]);
  return useKnown((known) => (known.project === project ? known.names : none));
}

const none: ReadonlySet<string> = new Set();
