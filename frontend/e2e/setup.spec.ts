import { goodKey } from "./harness/model";
import { expect, test } from "./harness/test";

test("the first run turns down a bad key and leads on with a good one", async ({ ui, model, fanout, page }) => {
  await page.goto(await fanout.start(["serve", "--project", fanout.project]));
  const key = page.getByLabel("Anthropic API key");
  await key.fill("sk-ant-wrong-key");
  await key.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/key/i);
  await expect(key).toHaveValue("sk-ant-wrong-key");
  await ui.expectAccessible();

  await key.fill(goodKey);
  await key.press("Enter");
  await page.getByRole("button", { name: "Check the BOM" }).click();
  await expect(ui.composer).toHaveValue(/^Check the BOM for 50 boards/);
  await ui.expectAccessible();
  await ui.button("Send").click();
  (await model.main()).say("There is no BOM yet.");
  await expect(ui.rows("prose")).toHaveText("There is no BOM yet.");

  await ui.button("Settings").click();
  await expect(ui.dialog).toContainText("Key in a file");
  await ui.expectAccessible();
  await ui.button("Disconnect Anthropic").click();
  await ui.answer("Disconnect Anthropic and delete its key?", "Disconnect");
  await expect(ui.dialog).toContainText("No provider yet.");
  await ui.button("Close").click();
  await expect(ui.rows("prose")).toHaveText("There is no BOM yet.");
  await ui.button("Set up a model").click();
  await expect(key).toBeVisible();
});

test("the plan, the set-up command and the sidebar's width are kept", async ({ app, model, page }) => {
  await app.button("Settings").click();
  await page.getByRole("tab", { name: "Plan" }).click();
  const haiku = app.dialog.getByRole("listitem").filter({ hasText: "haiku-4-5" }).first();
  await haiku.getByRole("button", { name: "Only" }).click();
  await expect(app.dialog.getByRole("checkbox", { checked: true }).first()).toHaveAccessibleName(/haiku|sonnet-4-6/i);
  await page.getByRole("tab", { name: "Project" }).click();
  await page.getByRole("textbox", { name: "Set-up command" }).fill("export BOARD=rev-b");
  await app.button("Save").click();
  await expect(app.button("Saved")).toBeVisible();
  await app.button("Close").click();

  await page.getByRole("separator", { name: "Sidebar width" }).hover();
  await page.mouse.down();
  await page.mouse.move(320, 300);
  await page.mouse.up();
  await page.reload();
  await expect(page.getByRole("complementary")).toHaveCSS("width", "320px");

  await page.getByRole("button", { name: "Model:" }).click();
  await expect(page.getByRole("option")).toHaveText([/haiku-4-5/]);
  await page.keyboard.press("Escape");
  await app.choose("Mode", "Bypass permissions");
  await app.send("Which board?");
  (await model.main()).end(["shell", { command: "echo board=$BOARD" }]);
  expect((await model.main()).heard).toContain("board=rev-b");
});

test("opening another project asks first while work runs", async ({ app, model, fanout, page }) => {
  fanout.write("../motor-driver/README.md", "");
  await app.send("Keep busy");
  await model.main();
  await app.button("Project: sensor-node").click();
  await page.getByRole("menuitem", { name: "Open folder…" }).click();
  await app.button("motor-driver", app.dialog).click();
  await expect(page.getByLabel("Folder path")).toHaveValue(`${fanout.home}/motor-driver`);
  await app.button("Open").click();
  await expect(app.dialog).toContainText("Threads are still working");
  await app.button("Stop and open").click();
  await expect(app.button("Project: motor-driver")).toBeVisible();
  await expect(app.threads.getByRole("button")).toHaveCount(0);

  await app.button("Project: motor-driver").click();
  await page.getByRole("menuitem", { name: "sensor-node" }).click();
  await expect(app.title).toHaveText("Keep busy");
  await expect(app.button("Resume")).toBeVisible();
});

test("a page with the wrong token says so", async ({ ui, fanout, page }) => {
  await page.goto((await fanout.serve()).replace("token=", "token=stale"));
  await expect(page.getByRole("alert")).toContainText("address is not valid");
  await expect(ui.composer).toBeHidden();
});

test("the demo is labelled and plays to its end in a small window", async ({ ui, fanout, page }) => {
  test.slow();
  const patiently = expect.configure({ timeout: 60_000 });
  await page.setViewportSize({ width: 900, height: 600 });
  await page.goto(await fanout.start(["demo"]));
  await expect(page.getByText("Scripted demo.", { exact: true })).toBeVisible();
  await patiently(ui.rows("started")).toContainText("started working");

  const end = ui.timeline.getByText("That ends the scripted demo");
  const choice = ui.timeline.getByRole("button", { name: /^(Allow|Decide later)$/ }).first();
  await patiently(async () => {
    if (await choice.isVisible()) await choice.click({ timeout: 1000 });
    expect(await end.isVisible()).toBe(true);
  }).toPass({ intervals: [100], timeout: 120_000 });
  await expect(ui.rows("report")).toHaveCount(6);
  await ui.button("Faraday finished").click();
  await expect(ui.rows("report").locator("[data-severity]").first()).toHaveText("Critical");
  await expect(ui.composer).toBeInViewport();
  expect(await ui.timeline.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await ui.expectAccessible();
});
