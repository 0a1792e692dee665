import { expect, test } from "vitest";
import { blocks } from "./blocks";

const long = "word ".repeat(200);
const whole = [
  `${long}\n\n`,
  `\`\`\`\`md\n${long}\n\n\`\`\`\n\ninside\n\`\`\`\`\n\n`,
  `A list:\n\n1. ${long}\n\n   more\n\n2. two\n\n`,
  "End",
];

test("code and lists stay whole", () => expect(blocks(whole.join(""))).toEqual(whole));

test("a piece that is not the last never changes", () => {
  const text = whole.join("");
  for (let length = 0; length < text.length; length++) {
    const settled = blocks(text.slice(0, length)).slice(0, -1);
    expect(settled).toEqual(whole.slice(0, settled.length));
  }
});
