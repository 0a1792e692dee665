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

test.each([
  ["**注意：**この部品は廃番です。", "<strong>注意：</strong>この部品は廃番です。"],
  ["これは**「重要」**です", "これは<strong>「重要」</strong>です"],
  ["これは*重要*です", "これは<em>重要</em>です"],
  ["**τ = R1*C1** and *R2*C2 too*", "<strong>τ = R1*C1</strong> and <em>R2*C2 too</em>"],
  ["*one*, **two**(2) and ***three***", "<em>one</em>, <strong>two</strong>(2) and <em><strong>three</strong></em>"],
])("emphasis holds in %s", (text, want) => {
  expect(html(text)).toContain(want);
});

test.each(["R1*R2*C1", "1/(2*π*R*C)", "(R1+R2)*C1*(1+k)", "V*I here, I²*R there", "2**8 to 2**10", "10kΩ*4.7µF*2"])(
  "%s keeps its asterisks",
  (formula) => {
    expect(html(formula)).toContain(`<p>${formula}</p>`);
  },
);
