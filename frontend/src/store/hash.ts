import { useStore } from "./store";

const newThread = "new";

/** Keeps the selected thread in the URL, so that a reload returns to it. */
export function bindHash() {
  const read = () => {
    const hash = location.hash.slice(1);
    useStore.setState({ selected: hash === newThread ? null : hash || undefined });
  };
  read();
  window.addEventListener("hashchange", read);
  useStore.subscribe(({ selected }, previous) => {
    if (selected === previous.selected) return;
    // An empty composer that nobody chose leaves no mark, so a reload can still open on running work.
    const hash = selected ?? (selected === null && previous.selected ? newThread : "");
    history.replaceState(null, "", location.pathname + location.search + (hash && `#${hash}`));
  });
}
