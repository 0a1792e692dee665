import type { Grant } from "../api/types.gen";

/** What a standing permission covers, as words and the exact thing that they lead up to. */
export function describeGrant({ effect, target }: Grant): { words: string; target: string } {
  switch (effect) {
    case "edit":
      return { words: target ? "editing" : "editing the project’s files", target };
    case "read":
      return { words: "reading", target };
    case "fetch":
      return { words: "requests to", target };
    case "command":
      return { words: "running", target };
    case "none":
      return { words: "using", target };
  }
}
