import { existsSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { Distributor } from "./distributor";
import { Fanout } from "./fanout";
import { Model } from "./model";
import { Screen } from "./screen";

interface Fixtures {
  model: Model;
  distributor: Distributor;
  fanout: Fanout;
  /** The window, before anything is loaded into it. */
  ui: Screen;
  /** The window, open on a project with a working model. */
  app: Screen;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await new Model().start();
    await use(model);
    model.stop();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  distributor: async ({}, use) => {
    const distributor = await new Distributor().start();
    await use(distributor);
    distributor.stop();
  },
  fanout: async ({ model, distributor }, use) => {
    const fanout = new Fanout(model.url, distributor.host);
    await use(fanout);
    await fanout.remove();
  },
  ui: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    await use(new Screen(page));
    expect(faults).toEqual([]);
  },
  app: async ({ page, fanout, ui }, use) => {
    await page.goto(await fanout.serve());
    await use(ui);
  },
});

export { expect };

/** Skips the test if a program is missing, except in CI, where it fails. */
export function need(program: string) {
  if (existsSync(program)) return;
  if (process.env.CI) throw new Error(`this test needs ${program}`);
  test.skip(true, `this test needs ${program}`);
}
