import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Reference, Standing } from "../api/types.gen";
import { Markdown } from "../ui/Markdown";
import { placeReferences } from "./placeReferences";

function cited(text: string, standing: Standing = "verified"): Reference {
  return { kind: "line", text, standing, why: "" };
}

/** The report's HTML, with each placed reference as [index text]. */
function placed(report: string, ...references: Reference[]): string {
  const extension = { plugin: () => placeReferences(references), components: {} };
  const html = renderToStaticMarkup(<Markdown text={report} extension={extension} />);
  return html.replace(/<cite data-reference="(\d+)">(.*?)<\/cite>/gs, "[$1 $2]");
}

test.each([
  ["See usb.zen:3.", "<p>See [0 usb.zen:3].</p>"],
  ["See `usb.zen:3`.", "<p>See [0 usb.zen:3].</p>"],
  ["`at usb.zen:3`", "<code>at </code>[0 usb.zen:3]"],
  ["- **usb.zen:3**", "<strong>[0 usb.zen:3]</strong>"],
  ["| Where |\n| - |\n| usb.zen:3 |", "<td>[0 usb.zen:3]</td>"],
])("a reference is placed in %j", (report, html) => {
  expect(placed(report, cited("usb.zen:3"))).toContain(html);
  expect(placed(report, cited("usb.zen:3"))).not.toContain("Also cited");
});

test("a reference may run from code into prose, and over a line's end", () => {
  expect(placed("In `ldo.pdf`\np. 6, it is", cited("`ldo.pdf` p. 6"))).toContain("In [0 ldo.pdf\np. 6], it is");
});

test.each([
  "usb.zen:31",
  "usb.zen:3-9",
  "old/usb.zen:3",
  "```\nusb.zen:3\n```",
  "[usb.zen:3](https://example.com)",
  "",
])("it has no place in %j, and is listed at the end", (report) => {
  expect(placed(report, cited("usb.zen:3"))).toContain("Also cited[0 usb.zen:3]</p>");
});

test("of two with the same words, the graver stands in the text", () => {
  const html = placed("ERC passed", cited("ERC"), cited("ERC", "contradicted"));
  expect(html).toContain("[1 ERC] passed");
  expect(html).toContain("Also cited[0 ERC]");
});
