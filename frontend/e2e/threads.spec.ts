import { startHelpers } from "./harness/model";
import { expect, test } from "./harness/test";

test("a thread is titled, renamed, exported with its helper, archived and deleted", async ({
  app,
  fanout,
  model,
  page,
}) => {
  const act = async (name: string) => {
    await app.button("Thread actions").click();
    await page.getByRole("menuitem", { name }).click();
  };
  await app.send("Check the power tree of revision B. Then tell me what to order.");
  await expect(app.title).toHaveText("Check the power tree of revision B");
  (await model.main()).end(startHelpers(true, ["reviewer", "Look at U2"]));
  const helper = await model.helper("Look at U2");
  await act("Archive");
  await expect(page.getByRole("alert")).toContainText("stop them first");
  await app.button("Dismiss").click();
  helper.say("U2 drops out.");
  (await model.main()).say("Change U2.");

  await act("Rename");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await app.expectAccessible();
  await page.keyboard.type("電源 / rev B");
  await page.keyboard.press("Enter");
  await expect(app.title).toHaveText("電源 / rev B");

  await act("Export");
  for (const path of ["電源-rev-b.md", "電源-rev-b-2.md"]) {
    await app.button("Save in the project").click();
    await expect(app.dialog.getByRole("status")).toContainText(path);
    expect(fanout.read(`.embedr/exports/${path}`)).toMatch(/^# 電源.*Change U2\..*# Faraday.*Look at U2/s);
  }
  await app.expectAccessible();
  await page.keyboard.press("Escape");

  await act("Archive");
  await expect(app.threads.getByRole("button")).toHaveText(["Archived 1"]);
  await app.thread("Archived").click();
  await app.thread("電源").click();
  await app.thread("電源").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(app.dialog).toContainText("The thread below it goes too.");
  await app.expectAccessible();
  await app.button("Delete").click();
  await expect(app.threads.getByRole("button")).toHaveCount(0);
  await expect(app.title).toHaveText("New thread");
});

test("what ends unseen is unread, and one list has all that waits", async ({ app, model, page }) => {
  const turns = [];
  for (const text of ["Quiet one", "Asking one", "Failing one"]) {
    await app.send(text);
    turns.push(await model.main());
    await page.keyboard.press("Control+n");
  }
  turns[0]?.say("Done.");
  turns[1]?.end(["shell", { command: "echo built" }]);
  turns[2]?.refuse(400, "invalid_request_error", "the request was refused");
  await expect(app.thread("Quiet one")).toContainText("unread");
  await app.thread("Quiet one").click();
  await expect(app.thread("Quiet one")).not.toContainText("unread");

  await app.button("Waiting for you 2").click();
  await expect(app.dialog).toContainText("echo built");
  await app.expectAccessible();
  await app.button("Allow", app.dialog).click();
  expect((await model.main()).heard).toContain("built");
  await app.dialog.getByRole("button", { name: "Failing one" }).click();
  await app.button("Retry").click();
  await expect(app.button("Waiting for you")).toBeVisible();
});

test("the main job needs only the keyboard, and is told to a screen reader", async ({ app, fanout, model, page }) => {
  const told = page.getByRole("log", { name: "Status changes" });
  const find = async (query: string, option: string) => {
    await page.keyboard.press("Control+k");
    await page.keyboard.type(query);
    await expect(page.getByRole("option", { selected: true })).toContainText(option);
    await page.keyboard.press("Enter");
  };
  await expect(app.composer).toBeFocused();
  await page.keyboard.type("Fix the notes\n");
  (await model.main()).end(startHelpers(true, ["general-purpose", "Write notes"]));
  (await model.helper("Write notes")).end(["write_file", { path: "notes.txt", content: "ノート" }]);
  await expect(told).toContainText("Faraday is waiting for you");
  const allow = app.button("Allow");
  await expect(async () => {
    await page.keyboard.press("Shift+Tab");
    await expect(allow).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [0] });
  await page.keyboard.press("Enter");
  const turn = await model.helper("Write notes");
  expect(fanout.read("notes.txt")).toBe("ノート");

  await find("fara", "Fix the notes › Faraday");
  await expect(app.composer).toBeFocused();
  await page.keyboard.type("Keep it short\n");
  await expect(app.rows("user")).toContainText("Keep it short");
  turn.say("Written.");
  (await model.helper("Write notes")).say("レギュレータの件を書きました。");
  await page.keyboard.press("Alt+ArrowUp");
  (await model.main()).say("All done.");
  await expect(told).toContainText("Faraday: finished");
  await expect(told).toContainText("Fix the notes: finished");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("れぎゅれーた");
  await expect(page.getByRole("option").first()).toContainText("レギュレータの件");
  await app.expectAccessible();
  await page.keyboard.press("Escape");
  await find("settings", "Settings");
  await expect(app.dialog.getByRole("heading", { name: "Settings" })).toBeVisible();
});

test("in a small window, Find opens the panel and uncovers a message", async ({ app, model, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await app.send("Start");
  (await model.main()).say("The crystal is fine.");
  for (const tab of ["BOM", "board"]) {
    await page.keyboard.press("Control+k");
    await page.keyboard.type(`show the ${tab}\n`);
    await expect(app.panel.getByRole("tab", { name: tab })).toBeFocused();
    await page.keyboard.press("Control+k");
    await page.keyboard.type("crystal");
    await page.getByRole("option").click();
    await expect(app.panel).toBeHidden();
    await expect(app.composer).toBeFocused();
  }
});

test("an archived thread is found by its title in either kana, and deleted from inside its helper", async ({
  app,
  model,
  page,
}) => {
  await app.send("レギュレータ");
  (await model.main()).end(startHelpers(true, ["reviewer", "Look at U2"]));
  (await model.helper("Look at U2")).say("Fine.");
  (await model.main()).say("Done.");
  await expect(app.button("Stop")).toBeHidden();
  await app.composer.fill("Unsent words");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("archive\n");
  await expect(app.title).toHaveText("New thread");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("れぎゅ");
  await app.confirmConversion();
  await page.getByRole("option", { name: "レギュレータ", exact: true }).click();
  await expect(app.thread("レギュレータ")).toHaveAttribute("aria-current", "page");
  await app.thread("Faraday").click();
  await app.thread("レギュレータ").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await app.button("Delete").click();
  await expect(app.title).toHaveText("New thread");
  await expect(app.composer).toBeFocused();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Unsent words");
});

test("the sidebar lists the latest threads, and older ones when asked", async ({ app }) => {
  await app.send("Still at work");
  for (let n = 0; n < 25; n++) await app.post("new", { key: `k${n}`, changes: {} });
  await expect(app.thread("Show older")).toHaveText("Show older 5");
  await expect(app.thread("Still at work")).toBeVisible();
  await app.thread("Show older").click();
  await expect(app.threads.getByRole("button")).toHaveCount(26);
});

test("helpers that have ended fold away, unless their thread is open", async ({ app, model, page }) => {
  const lines = app.threads.getByRole("button");
  await app.send("First");
  (await model.main()).end(startHelpers(true, ["reviewer", "Job A"], ["reviewer", "Job B"], ["reviewer", "Job C"]));
  for (const job of ["Job A", "Job B"]) (await model.helper(job)).say("Done.");
  await expect(lines).toHaveText([/^First/, "Faraday: finished", "Hopper: finished", "Lovelace: working"]);
  await page.keyboard.press("Control+n");
  await app.send("Second");
  const folded = [/^Second/, /^First/, "2 past helpers", "Lovelace: working"];
  await expect(lines).toHaveText(folded);
  await app.expectAccessible();
  await app.thread("2 past helpers").click();
  await expect(app.thread("Hopper")).toBeVisible();
  await app.thread("2 past helpers").click();

  await app.thread("First").click();
  await app.thread("Second").click();
  await expect(app.title).toHaveText("Second");
  await expect(app.thread("Hopper")).toBeVisible();
  await app.composer.hover();
  await expect(lines).toHaveText(folded);
});

test("Find leads to a question, an answer and a reason for a denial", async ({ app, model, page }) => {
  await app.send("Start");
  (await model.main()).end(["ask_user", { question: "Which package?" }]);
  await page.getByRole("textbox", { name: "Your answer" }).fill("The leadless one");
  await page.keyboard.press("Enter");
  (await model.main()).end(["shell", { command: "make" }]);
  await app.button("Deny…").click();
  await page.keyboard.type("Use ninja\n");
  (await model.main()).say("Understood.");
  for (const words of ["Which package", "leadless", "Use ninja"]) {
    await page.keyboard.press("Control+n");
    await page.keyboard.press("Control+k");
    await page.keyboard.type(words);
    await page.getByRole("option", { name: words }).click();
    await expect(app.timeline.locator("[data-found]").getByText(words)).toBeInViewport();
  }
});

test("a failure covers nothing, and stays where it happened", async ({ app, page }) => {
  await app.send("At work");
  await app.button("Thread actions").click();
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await expect(page.getByRole("alert")).toContainText("stop them first");
  const [toast, frame] = await Promise.all([".toast", ".frame"].map((part) => page.locator(part).boundingBox()));
  expect(frame?.y).toBeGreaterThanOrEqual((toast?.y ?? Number.NaN) + (toast?.height ?? Number.NaN));
  await expect(app.button("Send")).toBeInViewport({ ratio: 1 });
  await app.expectAccessible();
  await page.keyboard.press("Control+n");
  await expect(page.getByRole("alert")).toBeHidden();
});
