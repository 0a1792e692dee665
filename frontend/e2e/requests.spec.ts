import { startHelpers, type ToolCall } from "./harness/model";
import { expect, test } from "./harness/test";

const write = (path: string): ToolCall => ["write_file", { path, content: "written\n" }];
const shell = (command: string): ToolCall => ["shell", { command }];

test("a helper's approval shows in both threads and outlasts a reload", async ({ app, model, fanout, page }) => {
  await app.send("Set the MPNs");
  (await model.main()).end(startHelpers(true, ["sourcing-bom", "Set the MPN"], ["general-purpose", "Clean up"]));
  (await model.helper("Clean up")).end(shell("touch cleaned"));
  const command = app.request("Hopper:");
  await expect(command.getByRole("group", { name: "Command" })).toContainText("touch cleaned");
  (await model.helper("Set the MPN")).end(["read_file", { path: "power.zen" }]);
  (await model.helper("Set the MPN")).end(["edit_file", { path: "power.zen", old: '"10uF"', new: '"22uF"' }]);

  const edit = app.request("Faraday:");
  await expect(edit).toContainText("Faraday wants to edit power.zen");
  await expect(app.timeline.locator(".request")).toHaveText([/^Hopper/, /^Faraday/]);
  await expect(edit.locator('.diff-line[data-kind="removed"]')).toContainText('value="10uF"');
  await expect(edit.locator('.diff-line[data-kind="added"]')).toContainText('value="22uF"');
  await expect(app.rows("started").locator(".activity").first()).toHaveText("Faraday Waiting for you");
  // For a moment, the card that arrives takes no click that was meant for the one before.
  const onArrival = await edit.locator(".buttons").evaluate((buttons) => {
    const again = buttons.cloneNode(true) as HTMLElement;
    buttons.after(again);
    const { pointerEvents } = getComputedStyle(again);
    again.remove();
    return pointerEvents;
  });
  expect(onArrival).toBe("none");
  await expect(edit.locator(".buttons")).toHaveCSS("pointer-events", "auto");
  await app.expectAccessible();

  // The second half of a double click that began on another card.
  await app.button("Allow", command).dispatchEvent("click", { detail: 2 });
  await app.button("Deny…", command).click();
  await page.keyboard.press("Escape");
  await app.button("Deny…", command).click();
  await page.keyboard.type("Leave the folder alone");
  await page.keyboard.press("Enter");
  expect((await model.helper("Clean up")).heard).toContain("Leave the folder alone");
  await expect(command).toBeHidden();
  await expect(app.rows("stopped")).toHaveCount(0);
  expect(() => fanout.read("cleaned")).toThrow();

  await expect(app.thread("Faraday")).toContainText("waiting for you");
  await app.thread("Faraday").click();
  await page.reload();
  await expect(app.title).toHaveText("Faraday");
  expect(fanout.read("power.zen")).toContain("10uF");
  await app.button("Allow", edit).click();
  await model.helper("Set the MPN");
  expect(fanout.read("power.zen")).toContain("22uF");
  await expect(app.thread("Faraday")).toContainText("working");
});

test("a standing permission covers the thread's helpers, or the project", async ({ app, model, fanout, page }) => {
  await app.send("First thread");
  (await model.main()).end(write("a.txt"));
  await expect(app.request("The agent:")).toContainText("covers editing the project’s files");
  await app.button("Allow for this thread").click();
  (await model.main()).end(startHelpers(true, ["general-purpose", "Write more"]));
  (await model.helper("Write more")).end(write("b.txt"));
  await model.helper("Write more");
  expect(fanout.read("b.txt")).toBe("written\n");

  await page.keyboard.press("Control+n");
  await app.send("Second thread");
  (await model.main()).end(write("c.txt"));
  await app.button("Always allow in this project").click();
  (await model.main()).say("Written.");

  await page.getByRole("button", { name: "New thread" }).click();
  await app.send("Third thread");
  (await model.main()).end(write("d.txt"));
  (await model.main()).end(["web_fetch", { url: `${model.url}/page` }]);
  expect(fanout.read("d.txt")).toBe("written\n");
  await expect(app.request("The agent:")).toContainText("This contacts 127.0.0.1");
  await expect(app.threads.getByRole("button")).toHaveText([/^Third/, /^Second/, /^First/, /^Faraday/]);
});

test("a question takes an option or the user's own words", async ({ app, model }) => {
  await app.send("Pick a package");
  (await model.main()).end(["ask_user", { question: "Which package?", options: ["SOT-23", "DFN"] }]);
  await expect(app.thread("Pick a package")).toContainText("waiting for you");
  await app.button("DFN").click();
  await expect(app.rows("question")).toHaveText(/Which package\?\s*DFN/);

  (await model.main()).end(startHelpers(true, ["sourcing-bom", "Price it"]));
  (await model.helper("Price it")).end(["ask_user", { question: "How many boards?" }]);
  const answer = app.request("Faraday:").getByRole("textbox");
  await answer.fill("About 50");
  await answer.press("Enter");
  expect((await model.helper("Price it")).heard).toContain("About 50");
});

test("a spec is written in Plan mode, read, implemented and handed to helpers", async ({ app, model, page }) => {
  const path = ".embedr/specs/rev-b.md";
  await app.choose("Mode", "Plan");
  await app.send("Plan revision B");
  (await model.main()).end(["write_file", { path, content: "# Revision B\n\nSwap the **regulator**." }]);
  (await model.main()).say("The spec is ready.");
  await app.button("View", app.rows("spec")).click();
  await expect(app.dialog.getByRole("heading", { name: "Revision B" })).toBeVisible();
  await app.button("Close").click();

  await app.button("Implement").click();
  (await model.main()).end(startHelpers(true, ["reviewer", "Review the swap"]));
  await expect(app.button("Implement")).toBeHidden();
  await app.button("specs/rev-b.md", page.locator("header")).click();
  await expect(app.dialog).toContainText("Swap the regulator.");
  await app.button("Close").click();
  await app.thread("Faraday").click();
  await expect(app.rows("task")).toContainText(path);
});
