import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { startHelpers } from "./harness/model";
import { expect, test } from "./harness/test";
import { wordsOf } from "./harness/words";

const folder = fileURLToPath(new URL("../../build/cache/screenshots", import.meta.url));
const looks = [
  { width: 900, height: 600, colorScheme: "light" },
  { width: 1440, height: 900, colorScheme: "dark" },
] as const;

const tree = `root = { id = "rev-b", name = "Sensor node revision B" }
[[subtask]]
id = "ldo"
parent = "rev-b"
name = "Swap the regulator"
acceptance = [{ desc = "The choice is written down", cmd = "test -f ldo.txt" }]
[[subtask]]
id = "notes"
parent = "rev-b"
name = "リリースノートを書く"
dependencies = ["ldo"]
`;

const reply = `The brown-out comes from \`firmware/power.c:3\`, which enables the radio before the rail has settled.

\`\`\`c
static void power_up(void) {
    ldo_enable(true);
    delay_ms(5); // the LDO needs 2 ms
}
\`\`\`

| Rail | Needs | Has |
| --- | --- | --- |
| 3V3 | 310 mA | 250 mA |`;

for (const locale of ["en", "ja"]) {
  const w = wordsOf(locale);
  const tools = (page: Page) => ({
    press: (name: string) =>
      page
        .getByRole("button", { name: w(name) })
        .first()
        .click(),
    escape: () => page.keyboard.press("Escape"),
    async shoot(name: string) {
      for (const { colorScheme, ...size } of looks) {
        await page.setViewportSize(size);
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: `${folder}/${locale}-${size.width}-${name}.png`, animations: "disabled" });
        expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(size.width);
      }
    },
  });

  test.describe(locale, () => {
    test.use({ locale });

    test("starting out", async ({ fanout, page }) => {
      const { shoot, press } = tools(page);
      await page.goto(await fanout.start([]));
      await expect(page.locator("h1")).not.toHaveClass("unseen");
      await shoot("picker");
      await press("Open folder");
      await expect(page.getByRole("dialog").getByText("sensor-node")).toBeVisible();
      await shoot("folders");
      await fanout.stop();
      await page.goto(await fanout.start(["serve", "--project", fanout.project]));
      await expect(page.getByRole("navigation")).toBeVisible();
      await shoot("first-run");
    });

    test("the demo", async ({ fanout, page }) => {
      const { shoot, press } = tools(page);
      await page.goto(await fanout.start([]));
      await press("Try the demo");
      const ending = locale === "ja" ? "台本付きのデモは以上です" : "That ends the scripted demo";
      const [request, end] = [page.locator(".request"), page.getByText(ending)];
      for (let n = 1; ; n++) {
        await expect(request.or(end).first()).toBeVisible({ timeout: 120_000 });
        if (await end.isVisible()) break;
        const card = await request.first().elementHandle();
        if (n < 4) await shoot(`demo-${n}`);
        await request.first().locator(".buttons button, .options button").first().click();
        await card?.waitForElementState("hidden");
      }
      await page.locator('.row[data-kind="report"] [aria-expanded]').first().click();
      await shoot("report");
      await page.locator("#panel-toggle").click();
      await page.getByRole("tab").first().waitFor();
      for (const [i, tab] of (await page.getByRole("tab").all()).entries()) {
        await tab.click();
        await expect(page.getByRole("tabpanel").first()).toContainText(/\w/);
        await expect(page.getByText(w("Drawing the board…")).or(page.getByRole("progressbar"))).toHaveCount(0, {
          timeout: 60_000,
        });
        await shoot(`panel-${i}`);
      }
    });

    test("a day's work", async ({ ui, fanout, model, page }) => {
      const { shoot, press, escape: close } = tools(page);
      fanout.write("firmware/power.c", "static void power_up(void) {\n    ldo_enable(true);\n    radio_on();\n}\n");
      fanout.write("task-tree.toml", tree);
      fanout.write(
        ".embedr/agents/Old Notes.md",
        "---\nname: Old Notes\ndescription: Keeps notes.\n---\nKeep notes.\n",
      );
      await page.goto(await fanout.serve());
      const composer = page.locator("#composer");
      const send = async (text: string) => {
        await composer.fill(text);
        await composer.press("Enter");
      };
      await composer.pressSequentially("@");
      await expect(page.getByRole("option").nth(5)).toBeVisible();
      await shoot("mentions");
      await send("Why does the board brown out?");
      (await model.main())
        .write(reply)
        .end(startHelpers(true, ["general-purpose", "Fix it"], ["reviewer", "Review it"]));
      (await model.helper("Fix it")).end(["write_file", { path: "notes.md", content: "Wait 5 ms.\n" }]);
      await expect(page.locator(".request")).toBeVisible();
      await shoot("thread");
      await page.getByRole("link", { name: "firmware/power.c:3" }).click();
      await expect(ui.dialog).toContainText("radio_on");
      await shoot("preview");
      await close();
      await page.getByRole("button", { name: /^Hopper ?:/ }).click();
      await send("デカップリングも見てください");
      await expect(page.locator(".bubble-note")).toBeVisible();
      await press("Thread actions");
      await shoot("helper");
      await page.getByRole("menuitem").click();
      await expect(ui.dialog).toContainText("Review it");
      await shoot("export");
      await close();
      await press("Waiting for you");
      await shoot("waiting");
      await close();
      await page.keyboard.press("Control+k");
      await page.keyboard.type("b");
      await expect(page.locator("mark").first()).toBeVisible();
      await shoot("find");
      await close();
      await press("Helper types");
      await shoot("types");
      await ui.dialog.getByRole("button", { name: w("New type") }).click();
      await shoot("type-editor");
      await page.reload();
      await press("Settings");
      for (const [i, tab] of (await page.locator(".settings-tabs").getByRole("tab").all()).entries()) {
        await tab.click();
        await shoot(`settings-${i}`);
      }
      await close();

      await page.keyboard.press("Control+n");
      await send("Price the BOM");
      (await model.main()).refuse(400, "invalid_request_error", "the request was refused");
      await expect(page.locator('.row[data-kind="failed"]')).toBeVisible();
      await page.locator('.threads [aria-current="page"]').click({ button: "right" });
      await shoot("failed");
      await page.getByRole("menuitem").last().click();
      await shoot("delete");
      await close();

      await page.locator("#panel-toggle").click();
      await page.getByRole("tab", { name: w("Tiers") }).click();
      await press("Start a tree…");
      await expect(page.getByText("test -f ldo.txt")).toBeVisible();
      await shoot("tree-start");
      await page.getByRole("button", { name: w("Start"), exact: true }).click();
      await press("Allow");
      (await model.tier("1-0")).end(["delegate_tasks", { tasks: ["rev-b"] }]);
      (await model.tier("2-0")).end(["complete_tasks", { evidence: "Done." }]);
      await model.tier("2-0");
      await shoot("tree");
    });
  });
}
