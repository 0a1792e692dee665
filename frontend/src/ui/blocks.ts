const leastLength = 800;

/**
 * Cuts Markdown where what follows cannot change how the earlier part reads: at a blank line outside code,
 * before a line that continues no list. More text changes only the last piece.
 */
export function blocks(text: string): string[] {
  const pieces: string[] = [];
  let [start, at, fence, blank] = [0, 0, "", false];
  for (const line of text.split("\n")) {
    if (!fence && blank && at - start >= leastLength && /^[^\s\d*+-]/.test(line)) {
      pieces.push(text.slice(start, at));
      start = at;
    }
    const [, marks = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks.startsWith(fence) && rest.trim() === "") fence = "";
    blank = line.trim() === "";
    at += line.length + 1;
  }
  return [...pieces, text.slice(start)];
}
