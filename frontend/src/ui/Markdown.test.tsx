import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} chips />);

test.each(["**Not checked** DRC", "- **Not checked:** DRC", "1. **Not checked**: DRC", "**Not checked** — DRC"])(
  "%s starts with a chip",
  (text) => {
    expect(html(text)).toContain('<strong class="chip" data-severity="not checked">Not checked</strong> DRC');
  },
);

test("other bold text stays as it is", () => {
  expect(html("It is **Critical**\n\n**Major parts** are fine")).not.toContain("chip");
});

test("figures keep their minus signs and tildes", () => {
  expect(html("**Major** -5 V is low, ~5mA to 8~9 mA")).toContain("</strong> -5 V is low, ~5mA to 8~9 mA");
});

test("only web addresses become links", () => {
  expect(html("[a](file:///etc/hosts) [b](power.zen) [c](//example.com)")).not.toContain("<a");
  expect(html("[a](https://example.com)")).toContain('<a href="https://example.com"');
});
