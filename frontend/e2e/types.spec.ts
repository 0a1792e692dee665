import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness/test";

const agent = (fields: string, body = "Look.") => `---\ndescription: Checks motors.\n${fields}\n---\n${body}\n`;
const open = (page: Page) => page.getByRole("button", { name: "Helper types" }).click();
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

async function choose(page: Page, files: Record<string, string | Buffer>) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import…" }).press("Enter");
  await (await chooser).setFiles(
    Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/markdown", buffer: Buffer.from(content) })),
  );
}

test("import and Fix say what changed, and overwrite nothing unasked", async ({ app, fanout, page }) => {
  const broken = agent("mode: subagent");
  fanout.write(".embedr/agents/fan.md", broken);
  await open(page);
  const results = page.getByRole("region", { name: "Import results" });
  await app.button("Fix fan.md").press("Enter");
  await expect(results).toContainText('Dropped "subagent"');
  await expect(results).toBeFocused();
  await expect(app.button("Edit fan")).toBeVisible();
  expect(fanout.read(".embedr/agents/fan.md.orig")).toBe(broken);

  await choose(page, {
    "motor.agent.md": Buffer.from(
      `\uFEFF${agent("name: Motor Expert\ntools: [codebase]", "Look at 10 µF.")}`,
      "utf16le",
    ),
    "notes.md": "No front matter.",
    "fan.md": agent("effort: low"),
  });
  await expect(results.getByRole("listitem")).toContainText([
    /"Motor Expert" is now "motor-expert".*May use read_file, glob, grep/s,
    "does not start with front matter",
    "Name taken",
  ]);
  expect(fanout.read(".embedr/agents/motor-expert.md")).toContain("Look at 10 µF.");
  await app.expectAccessible();
  await app.button("Keep both").click();
  await expect(results).toContainText("It loads as fan-2");
  expect(fanout.read(".embedr/agents/fan.md")).not.toContain("effort");

  await choose(page, { "fan.md": agent("effort: high") });
  await app.button("Replace it").click();
  await expect(results).toContainText("fan.md.orig2");
  expect(fanout.read(".embedr/agents/fan.md")).toContain("effort: high");
});

test("a type is created by keyboard, and checked as it is typed", async ({ app, fanout, page }) => {
  await open(page);
  await app.button("New type").press("Enter");
  await expect(field(page, "Name")).toBeFocused();
  await page.keyboard.type("EMC");
  await expect(app.dialog.getByRole("status")).toContainText("only lowercase letters");
  await expect(field(page, "Name")).toHaveAttribute("aria-invalid", "true");
  await app.expectAccessible();
  await page.keyboard.press("Escape");
  await app.button("Keep editing").press("Enter");
  await page.keyboard.press("ControlOrMeta+A");
  for (const text of ["emc", "EMC check", "Finds: risks", "Look.", "Read"]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
  await expect(app.dialog).toContainText("May use read_file.");

  // WebKit sends the Enter that ends a composition afterwards, marked only by its keyCode.
  const submits = await field(page, "Label").evaluate((input) => {
    const enter = new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true });
    input.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
    return input.dispatchEvent(enter);
  });
  expect(submits).toBe(false);
  await field(page, "Label").fill("EMC チェック");
  await field(page, "Label").press("Enter");
  await expect(app.button("Edit EMC チェック")).toBeFocused();
  expect(fanout.read(".embedr/agents/emc.md")).toBe(
    "---\nname: emc\nlabel: EMC チェック\ndescription: 'Finds: risks'\ntools: Read\n---\nLook.\n",
  );
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Helper types" })).toBeFocused();
});

test("an edit keeps unknown keys, and what was saved elsewhere meanwhile", async ({ app, fanout, page }) => {
  const path = ".embedr/agents/motor.md";
  fanout.write(path, agent("color: red # mine"));
  fanout.write(".embedr/agents/notes.md", "Look.");
  await open(page);
  await app.button("Edit motor").click();
  await page.getByRole("combobox", { name: "Effort" }).selectOption("high");
  const theirs = agent("color: blue # mine", "Look twice.");
  fanout.write(path, theirs);
  await app.button("Save").click();
  await expect(app.dialog.getByRole("status")).toContainText("has changed since you opened it");
  expect(fanout.read(path)).toBe(theirs);
  await app.button("Reload, keeping my edits").click();
  await expect(field(page, "Instructions")).toHaveValue("Look twice.");
  await app.button("Edit as text").click();
  const merged = agent("color: blue # mine\neffort: high", "Look twice.");
  await expect(field(page, "The file's text")).toHaveValue(merged);
  await app.button("Save").click();
  await expect(app.button("Edit motor")).toBeFocused();
  expect(fanout.read(path)).toBe(merged);

  await app.button("Edit notes.md").click();
  await expect(app.button("Edit as a form")).toBeDisabled();
  await field(page, "The file's text").fill(agent("label: Notes"));
  await app.button("Save").click();
  await expect(app.button("Edit Notes")).toBeVisible();
});

test("a built-in type is overridden, and comes back when its file is removed", async ({ app, fanout, page }) => {
  await open(page);
  await app.button("Override Reviewer").click();
  await expect(field(page, "Instructions")).not.toHaveValue("");
  await expect(app.dialog.getByText("Name", { exact: true })).toBeInViewport({ ratio: 1 });
  await field(page, "Label").fill("House review");
  await app.button("Save").click();
  await expect(page.getByRole("list", { name: "In this project" })).toContainText(/reviewer\.md.*Replaces built-in/s);

  const path = join(fanout.project, ".embedr/agents/reviewer.md");
  await app.button("Remove House review").press("Enter");
  await expect(app.button("Keep it")).toBeFocused();
  await app.expectAccessible();
  await page.keyboard.press("Enter");
  await app.button("Remove House review").press("Enter");
  expect(existsSync(path)).toBe(true);
  await app.button("Delete file").click();
  await expect(app.button("Override Reviewer")).toBeVisible();
  expect(existsSync(path)).toBe(false);
});

test("the list shows the model and the tools that a type gets", async ({ app, fanout, page }) => {
  fanout.write(".embedr/agents/fan.md", agent("model: haiku\ntools: Read, read_fiel"));
  fanout.write(".embedr/agents/motor.md", agent("model: opus"));
  await app.post("testProvider", { provider: "anthropic" });
  await open(page);
  await expect(page.getByRole("list", { name: "In this project" }).getByRole("listitem")).toContainText([
    /give no tool: read_fiel.*Claude Haiku 4\.5/s,
    "The thread’s model, as opus is not in your plan",
  ]);
  await app.button("Edit fan").click();
  await expect(app.dialog).toContainText("May use read_file.");
  await expect(app.dialog).not.toContainText("Valid");
  await field(page, "Tools").fill("Read, grepp");
  await expect(app.dialog.getByRole("status")).toContainText('There is no tool "grepp"');
  await expect(field(page, "Tools")).toHaveAttribute("aria-invalid", "true");
});

test("Keep both gives each import of one name its own", async ({ app, fanout, page }) => {
  await open(page);
  await choose(page, Object.fromEntries(["a", "b", "c"].map((each) => [`${each}.md`, agent("name: fan", each)])));
  await expect(app.button("Keep both")).toHaveCount(2);
  for (const name of ["fan-2", "fan-3"]) {
    await app.button("Keep both").first().click();
    await expect(app.dialog).toContainText(`It loads as ${name}`);
  }
  expect(fanout.read(".embedr/agents/fan-3.md")).toMatch(/\nc\n$/);
});

test("a renamed override is a new type, and its draft outlasts a reload", async ({ app, page }) => {
  await open(page);
  await app.button("Override Reviewer").click();
  await expect(app.dialog).toContainText("replaces the built-in");
  await field(page, "Name").fill("house-review");
  await expect(app.dialog).toContainText("New helper type");
  await page.reload();
  await open(page);
  await expect(field(page, "Name")).toHaveValue("house-review");
  await app.button("Save").click();
  await expect(page.getByRole("list", { name: "In this project" })).toContainText("house-review.md");
  await page.reload();
  await open(page);
  await expect(app.button("New type")).toBeVisible();
});
