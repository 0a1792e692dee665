export interface DiffLine {
  kind: "added" | "removed" | "context" | "gap" | "note";
  text: string;
  /** The line's number: in the old file if it was removed, else in the new one. */
  number?: number;
}

const hunkHeader = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/** Reads the unified diff of one file. Only the file headers are left out, since an approval rests on the rest. */
export function parseDiff(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let inHunk = false;
  let [oldNumber, newNumber] = [0, 0];
  for (const line of diff.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const hunk = hunkHeader.exec(line);
    const text = line.slice(1);
    if (hunk) {
      if (inHunk) lines.push({ kind: "gap", text: "" });
      inHunk = true;
      [oldNumber, newNumber] = [Number(hunk[1]), Number(hunk[2])];
    } else if (!inHunk) {
      if (line && !/^(--- |\+\+\+ |diff |index )/.test(line)) lines.push({ kind: "note", text: line });
    } else if (line.startsWith("+")) {
      lines.push({ kind: "added", text, number: newNumber++ });
    } else if (line.startsWith("-")) {
      lines.push({ kind: "removed", text, number: oldNumber++ });
    } else if (line === "" || line.startsWith(" ")) {
      lines.push({ kind: "context", text, number: newNumber++ });
      oldNumber++;
    } else {
      lines.push({ kind: "note", text: line.replace(/^\\ /, "") });
    }
  }
  return lines;
}
