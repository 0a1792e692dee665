import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type Locator, type Page } from "@playwright/test";
import type Axe from "axe-core";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
/** In the page, once its source has run. */
declare const axe: typeof Axe;

/** The parts of the window, found as a user would name them. */
export class Screen {
  readonly composer: Locator;
  readonly timeline: Locator;
  readonly threads: Locator;
  readonly title: Locator;
  readonly dialog: Locator;
  readonly panel: Locator;

  constructor(private readonly page: Page) {
    this.composer = page.getByRole("textbox", { name: "Message" });
    this.timeline = page.getByRole("group", { name: "Timeline" });
    this.threads = page.getByRole("navigation", { name: "Threads" });
    this.title = page.locator("header h1");
    this.dialog = page.getByRole("dialog");
    this.panel = page.getByRole("complementary", { name: "Workbench" });
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** A thread's line in the sidebar. */
  thread(name: string): Locator {
    return this.threads.getByRole("button", { name });
  }

  rows(kind: string): Locator {
    return this.timeline.locator(`.row[data-kind="${kind}"]`);
  }

  /** A helper's latest report. */
  report(name: string): Locator {
    return this.rows("report")
      .filter({ has: this.page.locator(".fold b", { hasText: name }) })
      .last();
  }

  /** The card of an open request, by who asks and for what. */
  request(name: string): Locator {
    return this.timeline.getByRole("region", { name });
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await expect(this.rows("user").last()).toContainText(text);
  }

  /** Presses the Enter that confirms an input method's text, as Chromium and then as WebKit send it. */
  confirmConversion() {
    return this.page.locator(":focus").evaluate((field) => {
      const enter = { key: "Enter", keyCode: 229, bubbles: true, cancelable: true };
      field.dispatchEvent(new KeyboardEvent("keydown", { ...enter, isComposing: true }));
      field.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
      field.dispatchEvent(new KeyboardEvent("keydown", enter));
    });
  }

  /** Calls a route as a script would. */
  async post(route: string, data: object) {
    const { origin, searchParams } = new URL(this.page.url());
    const headers = { Authorization: `Bearer ${searchParams.get("token")}` };
    await expect(await this.page.request.post(`${origin}/api/${route}`, { headers, data })).toBeOK();
  }

  async choose(menu: "Mode" | "Effort", option: string) {
    await this.page.getByRole("button", { name: `${menu}:` }).click();
    await this.page.getByRole("menuitemradio", { name: new RegExp(`^${option}`) }).click();
    await expect(this.button(`${menu}: ${option}`)).toBeVisible();
  }

  async openSettings(tab: string) {
    await this.button("Settings").click();
    await this.page.getByRole("tab", { name: tab }).click();
  }

  /** Answers a question that is asked in place. */
  async answer(question: string, button: string) {
    await this.button(button, this.page.locator(".confirm", { hasText: question })).click();
  }

  async openPanel(tab: "Changes" | "BOM" | "Board" | "Tiers" | "Terminal") {
    await this.button("Workbench").click();
    await this.panel.getByRole("tab", { name: tab }).click();
  }

  /** Picks from one of the panel's menus. */
  async pick(menu: "Source" | "Board" | "Picture", option: string) {
    await this.panel.getByRole("button", { name: `${menu}:` }).click();
    await this.page.getByRole("menuitemradio", { name: new RegExp(`^${option}`) }).click();
  }

  /** Runs axe on what is shown, in both themes. They differ only in colour, so the second needs only those rules. */
  async expectAccessible() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axeSource);
    for (const colorScheme of ["light", "dark"] as const) {
      await this.page.emulateMedia({ colorScheme });
      await expect(this.page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      const options: Axe.RunOptions = { resultTypes: ["violations"] };
      if (colorScheme === "dark") options.runOnly = ["color-contrast", "link-in-text-block"];
      const violations = await this.page.evaluate(async (options) => (await axe.run(options)).violations, options);
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((n) => `${id} at ${n.target}: ${n.failureSummary}`),
      );
      expect(found, `${colorScheme} theme`).toEqual([]);
    }
  }
}
