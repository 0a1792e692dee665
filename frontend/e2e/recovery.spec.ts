import { renameSync } from "node:fs";
import { expect, test } from "./harness/test";

test("Summarise shortens what the model sees and not what the user does", async ({ app, model }) => {
  await app.send("Explain the rail");
  (await model.main()).say("A long account of the rail.");
  await app.button("Summarise").click();
  (await model.notes()).say("The rail is 3.3 V.");
  await expect(app.rows("notice").last()).toContainText("works from a summary");
  await expect(app.timeline).toContainText("A long account of the rail.");
  await app.send("And the current?");
  const { heard } = await model.main();
  expect(heard).toContain("The rail is 3.3 V.");
  expect(heard).not.toContain("A long account");
});

test("in mode Auto, leaving the sandbox asks with a caution", async ({ app, model, page }) => {
  await page.getByRole("button", { name: "Mode:" }).click();
  await page.getByRole("menuitemradio", { name: /^Auto/ }).click();
  await expect(app.button("Mode: Auto")).toBeVisible();
  await app.send("Build it");
  (await model.main()).end(["shell", { command: "make", outside_sandbox: true }]);
  await expect(app.timeline).toContainText("This runs outside the sandbox, with all of your rights.");
  await app.expectAccessible();
});

test("a moved project is offered its threads", async ({ app, model, fanout, page }) => {
  await app.send("Before the move");
  (await model.main()).say("Noted.");
  await expect(app.timeline).toContainText("Noted.");
  await fanout.stop();
  const moved = `${fanout.project}-moved`;
  renameSync(fanout.project, moved);
  await page.goto(await fanout.serveAt(moved));
  await app.expectAccessible();
  await app.button(fanout.project).click();
  await app.thread("Before the move").click();
  await expect(app.timeline).toContainText("Noted.");
});

test("work pauses at the budget with what was spent, and Continue goes on", async ({ app, model, page }) => {
  await app.button("Settings").click();
  await app.dialog.getByRole("tab", { name: "Limits" }).click();
  const form = app.dialog.getByRole("form", { name: "Budget" });
  await expect(form.getByRole("spinbutton")).toHaveValue("20");
  await form.getByRole("spinbutton").fill("0.1");
  await page.keyboard.press("Enter");
  await expect(app.button("Saved", form)).toBeVisible();
  await app.button("Close").click();

  await app.send("Dig in");
  (await model.main()).end(["start_helpers", { wait: true, tasks: [{ type: "reviewer", task: "Read on" }] }]);
  (await model.helper("Read on")).end(["glob", { pattern: "*" }]);
  await expect(app.rows("stopped")).toContainText("Paused at the budget of $0.10, having spent $0.12.");
  await app.button("Continue", app.rows("stopped")).click();
  (await model.main()).end(["wait_for_helpers", {}]);
  (await model.helper("Read on")).say("All read.");
  await expect(app.button("Faraday finished")).toBeVisible();
});
