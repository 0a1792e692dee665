const modifier = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

export function chord(key: string): string {
  return `${modifier} ${key.toUpperCase()}`;
}

export function isChord(event: KeyboardEvent, key: string): boolean {
  return event.key.toLowerCase() === key && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
}

/** Where an arrow key moves the choice in a list that wraps around; undefined for any other key. */
export function stepped(key: string, at: number, count: number): number | undefined {
  if (key !== "ArrowDown" && key !== "ArrowUp") return undefined;
  return (at + (key === "ArrowUp" ? count - 1 : 1)) % Math.max(count, 1);
}
