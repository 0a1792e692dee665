import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, need, test } from "./harness/test";

const sample = fileURLToPath(new URL("../../../shared/samples/electronics/kicad/fdcanusb", import.meta.url));

test("a real board is drawn and checked, and a finding leads to its place", async ({ app, fanout, page }) => {
  need("/usr/bin/kicad-cli");
  test.skip(!existsSync(sample), "the sample board fdcanusb is not there");
  test.slow();
  const patiently = expect.configure({ timeout: 90_000 });
  cpSync(sample, fanout.project, { recursive: true });
  await app.openPanel("Board");
  const picture = app.panel.getByRole("application");
  const zoom = app.panel.getByRole("status", { name: "Zoom" });
  const mark = app.panel.getByRole("img", { name: "Marked:" });
  await patiently(picture).toHaveAccessibleName(/^Top/);
  const erc = app.panel.getByRole("button", { name: /^ERC/ });
  await patiently(erc).toContainText(/39 errors.*Failed/);

  await erc.click();
  await expect(app.panel).toContainText(/Source: kicad-cli \d/);
  await app.panel.getByRole("button", { name: "Error: Power pin not driven" }).click();
  await app.panel.locator("button.finding").first().click();
  await expect(mark).toBeInViewport();
  await expect(picture).toHaveAttribute("data-view", "schematic");
  await expect(zoom).not.toHaveText("1.0×");
  // The mark is at the middle, on a pin, so there must be ink there.
  const inked = await picture.locator("[data-sharp=true]").evaluate((canvas: HTMLCanvasElement) => {
    const middle = canvas.getContext("2d")?.getImageData(canvas.width / 2 - 4, canvas.height / 2 - 4, 8, 8);
    return middle?.data.some((value, index) => index % 4 < 3 && value > 0 && value < 200);
  });
  expect(inked).toBe(true);
  await app.expectAccessible();

  const left = async () => Math.round((await mark.boundingBox())?.x ?? Number.NaN);
  const start = await left();
  await picture.press("ArrowLeft");
  await expect.poll(left).toBe(start + 60);
  await page.mouse.move(start, 200);
  await page.mouse.down();
  await page.mouse.move(start - 40, 200);
  await page.mouse.up();
  await expect.poll(left).toBe(start + 20);
  await app.button("Fit").click();
  await expect(zoom).toHaveText("1.0×");
  await app.button("Zoom in").click();
  await picture.press("+");
  await expect(zoom).toHaveText("2.6×");
  await picture.hover();
  await page.mouse.wheel(0, 100);
  await expect(zoom).toHaveText("1.9×");
  await app.pick("Picture", "Bottom");
  await expect(picture).toHaveAccessibleName(/^Bottom/);
  await expect(mark).toBeHidden();

  rmSync(join(fanout.project, "can.kicad_sch"));
  await app.button("Run again").click();
  await patiently(erc).toContainText("Not checked");
  await patiently(app.panel.getByText("Some pictures are missing")).toContainText("can.kicad_sch");
  await expect(picture).toBeVisible();
});

test("without kicad-cli nothing passes, and without a board it says so", async ({ ui, fanout, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await page.goto(
    await fanout.start(["serve", "--project", fanout.project], { FANOUT_KICAD_CLI: join(fanout.home, "none") }),
  );
  await ui.openPanel("Board");
  await expect(ui.panel).toContainText("No board in this project");

  fanout.write("node.kicad_pro", "{}");
  fanout.write("node.kicad_sch", "(kicad_sch (version 20250114))");
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  const checks = ui.panel.getByRole("region", { name: "Checks" });
  await expect(checks.getByRole("button", { name: /^ERC/ })).toContainText("Not checked");
  await expect(checks).toContainText("install KiCad");
  await expect(checks).not.toContainText(/passed/i);
  await expect(ui.panel.getByRole("alert")).toContainText("kicad-cli");
  await ui.expectAccessible();

  const again = page.waitForResponse("**/api/check");
  await ui.button("Run again").click();
  expect((await again).ok()).toBe(true);
  await expect(checks).toContainText("Tried at");

  fanout.write("Radio.zen", 'Board(name="Radio", layout_path="layout/Radio", layers=2)\n');
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await ui.pick("Board", "Radio.zen");
  await expect(ui.panel).toContainText("No layout to show for this Zener board");
  await expect(checks.getByRole("button", { name: /^Zener build/ })).toContainText("Not checked");
});
