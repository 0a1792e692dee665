import type { Page, Route } from "@playwright/test";
import { startHelpers } from "./harness/model";
import type { Screen } from "./harness/screen";
import { expect, test } from "./harness/test";

/** Looks at another thread, comes back, and reloads. */
async function wander(app: Screen, page: Page, thread: string) {
  await page.getByRole("button", { name: "New thread" }).click();
  await expect(app.title).toHaveText("New thread");
  await app.thread(thread).click();
  await page.reload();
  await expect(app.title).toHaveText(thread);
}

function attach(page: Page, ...names: string[]) {
  const pdf = (name: string) => ({ name, mimeType: "application/pdf", buffer: Buffer.from(`%PDF-1.4\n${name}`) });
  return page.locator("input[type=file]").setInputFiles(names.map(pdf));
}

/** Holds every upload, and returns what takes the next. */
async function holdUploads(page: Page): Promise<() => Promise<Route>> {
  const held: Route[] = [];
  await page.route("**/api/attach", (route) => void held.push(route));
  return async () => {
    await expect.poll(() => held.length).toBeGreaterThan(0);
    return held.shift() as Route;
  };
}

test("a half-typed answer outlasts Esc, another thread and a reload", async ({ app, model, page }) => {
  await app.send("Pick a package");
  (await model.main()).end(["ask_user", { question: "Which package?" }]);
  const answer = page.getByRole("textbox", { name: "Your answer" });
  await answer.fill("The leadless");
  await answer.press("Escape");
  await wander(app, page, "Pick a package");
  await expect(answer).toHaveValue("The leadless");
  await page.getByRole("button", { name: "Waiting for you 1" }).click();
  await expect(app.dialog.getByRole("textbox")).toHaveValue("The leadless");
  await app.button("Answer", app.dialog).click();
  expect((await model.main()).heard).toContain("The leadless");
  await page.reload();
  await expect(app.rows("question")).toContainText("The leadless");
  await expect(app.composer).toHaveValue("");
});

test("a reason, a rewritten message and a new name outlast another thread and a reload", async ({
  app,
  model,
  page,
}) => {
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  const rename = async () => {
    await app.button("Thread actions").click();
    await page.getByRole("menuitem", { name: "Rename" }).click();
  };
  await app.send("Build it");
  (await model.main()).end(["shell", { command: "make" }]);
  await app.button("Deny…").click();
  await field("Reason").fill("Use ninja");
  await app.send("Use 0603");
  await app.button("Edit").click();
  await field("Queued message").fill("Use 0402");
  await rename();
  await field("Name").fill("Firmware");
  await page.mouse.click(5, 400);

  await wander(app, page, "Build it");
  await expect(field("Reason")).toHaveValue("Use ninja");
  await expect(field("Queued message")).toHaveValue("Use 0402");
  await expect(field("Message")).toBeFocused();
  await rename();
  await expect(field("Name")).toHaveValue("Firmware");
  await page.keyboard.press("Escape");

  await app.button("Save").click();
  // Withdraw now stands where Save stood.
  await app.button("Withdraw").dispatchEvent("click", { detail: 2 });
  await app.button("Deny").click();
  expect((await model.main()).heard).toMatch(/Use ninja.*Use 0402/);
});

test("what was typed for a request that closes moves to the draft", async ({ app, model, page }) => {
  await app.send("Price it");
  (await model.main()).end(startHelpers(true, ["sourcing-bom", "Ask around"]));
  (await model.helper("Ask around")).end(["ask_user", { question: "How many boards?" }]);
  await page.getByRole("textbox", { name: "Your answer" }).fill("About 50, and");
  await app.button("Stop all").click();
  await expect(page.getByRole("alert")).toContainText("Faraday no longer waits for an answer");
  await app.thread("Faraday").click();
  await expect(app.composer).toHaveValue("About 50, and");
});

test("a suggestion replaces another, but not the user's words", async ({ app, page }) => {
  await app.composer.fill("For revision B:");
  await page.getByRole("button", { name: "Find a better part" }).click();
  await page.getByRole("button", { name: "Check the BOM" }).dblclick();
  await expect(app.composer).toHaveValue(/^For revision B:\n\nCheck the BOM[^\n]*$/);
});

test("a draft keeps its files through a reload, and names one that had not arrived", async ({ app, model, page }) => {
  const files = page.locator(".composer").getByRole("listitem");
  await app.composer.fill("Compare");
  await attach(page, "a.pdf", "b.pdf", "c.pdf");
  await expect(files).toHaveText(["a.pdf", "b.pdf", "c.pdf"]);
  await app.button("Remove a.pdf").dblclick();
  const upload = await holdUploads(page);
  await attach(page, "late.pdf");
  await upload();
  await page.reload();
  await expect(files).toHaveText(["b.pdf", "c.pdf"]);
  await expect(page.getByRole("alert")).toContainText("before late.pdf had been attached");
  await app.composer.press("Enter");
  expect((await model.main()).heard).toMatch(/Compare.*b\.pdf.*c\.pdf/);
});

test("Enter during an upload sends once the file is there, and not if it fails", async ({ app, model, page }) => {
  const upload = await holdUploads(page);
  await app.composer.fill("Read this");
  await attach(page, "ldo.pdf");
  await app.composer.press("Enter");
  await expect(page.locator(".composer")).toContainText("Attaching, then sending…");
  await (await upload()).abort();
  await expect(page.getByRole("alert")).toContainText("not answering");
  await expect(app.composer).toHaveValue("Read this");

  await attach(page, "ldo.pdf");
  await app.composer.press("Enter");
  await page.keyboard.type("Next");
  await (await upload()).continue();
  expect((await model.main()).heard).toContain("Read this\\n\\n[Attached: .embedr/attachments/ldo.pdf]");
  await expect(app.composer).toHaveValue("Next");
});

test("files beyond the limit are refused as they are attached", async ({ app, model, page }) => {
  await expect(app.composer).toBeFocused();
  await attach(page, ...Array.from({ length: 12 }, (_, i) => `${i + 1}.pdf`));
  await expect(page.getByRole("alert")).toContainText("at most 10 files. Not attached: 11.pdf, 12.pdf");
  await app.send("Compare");
  expect((await model.main()).heard).toContain("10.pdf");
});
