import type { Page } from "@playwright/test";
import { test } from "./harness/listen";
import { goodKey } from "./harness/model";
import { expect } from "./harness/test";

const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const models = { data: [{ id: "qwen3:8b" }] };

/** A double click whose first half has had its whole effect before the second. */
async function slowDoubleClick(page: Page, name: string, between: () => Promise<void>) {
  await page.getByRole("button", { name, exact: true }).click();
  await between();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test("two servers with no name are two providers, and replacing one asks", async ({ app, page, listen }) => {
  const [first, second] = [await listen(200, models), await listen(200, models)];
  await app.openSettings("Providers");
  await page.getByRole("tab", { name: "Local or compatible" }).click();
  const connect = async (host: string, key: string, name = "") => {
    await field(page, "Server address").fill(host);
    await field(page, "Name").fill(name);
    await field(page, "Key, if it needs one").fill(key);
    await app.button("Connect").click();
  };
  await connect(first.host, "dummy-first");
  await expect(app.button("Test Local server")).toBeVisible();
  await connect(second.host, "dummy-second");
  await expect(app.button("Test local-2")).toBeVisible();

  await connect(second.host, "", "local");
  await app.answer("This deletes the key that is saved for Local server.", "Keep it");
  await app.button("Test Local server").click();
  await expect(app.dialog).toContainText("Answers, with 1 model");
  expect(first.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer dummy-first",
    "Bearer dummy-first",
  ]);
  await app.button("Connect").click();
  await app.answer("This deletes the key", "Replace");
  await expect(app.dialog).not.toContainText(first.host);
});

test("a double click on Disconnect asks one question", async ({ app, page, listen }) => {
  for (const provider of ["lab", "desk"])
    await app.post("connect", { provider, key: "dummy-key", baseUrl: (await listen(200, models)).host });
  await app.openSettings("Providers");
  const question = app.dialog.getByRole("alert");
  await slowDoubleClick(page, "Disconnect lab", () => expect(question).toBeVisible());
  await expect(question).toHaveText("Disconnect lab and delete its key?");
  await app.expectAccessible();
  await slowDoubleClick(page, "Disconnect", () => expect(app.button("Test lab")).toBeHidden());
  await expect(app.button("Test desk")).toBeVisible();
  await expect(question).toBeHidden();
});

test("a double click on Save saves a distributor's key, and replacing it asks", async ({
  ui,
  fanout,
  page,
  listen,
}) => {
  const MOUSER_BASE_URL = `http://${(await listen(200, {})).host}`;
  await page.goto(
    await fanout.start(["serve", "--project", fanout.project], { ANTHROPIC_API_KEY: goodKey, MOUSER_BASE_URL }),
  );
  await ui.openSettings("Parts and search");
  const key = field(page, "Mouser Search API key");
  await key.fill("dummy-first");
  await slowDoubleClick(page, "Save Mouser Search API key", () =>
    expect(ui.button("Remove Mouser Search API key")).toBeEnabled(),
  );
  await expect(ui.dialog.getByRole("alert")).toBeHidden();
  await key.fill("dummy-second");
  await key.press("Enter");
  await ui.answer("Replace the saved Mouser Search API key?", "Replace");
  await expect(key).toHaveValue("");
  await expect(key).toHaveAttribute("placeholder", /Key in a file/);
});

test("what is typed in Settings outlasts a look elsewhere and a reload, and no secret is stored", async ({
  app,
  page,
}) => {
  const typed = [
    ["Providers", "Server address", "bench:8080"],
    ["Providers", "Key, if it needs one", "dummy-secret-1"],
    ["Limits", "Steps", "77"],
    ["Parts and search", "Mouser Search API key", "dummy-secret-2"],
    ["Project", "Set-up command", ". ./env.sh"],
    ["MCP servers", "Command or URL", "parts-server"],
    ["MCP servers", "Value 1", "dummy-secret-3"],
  ] as const;
  const visit = async (tab: string, name: string) => {
    await page.getByRole("tab", { name: tab }).click();
    return field(page, name);
  };
  await app.openSettings("MCP servers");
  await app.button("Add a server").click();
  await app.button("Add a variable").click();
  await page.getByRole("tab", { name: "Providers" }).click();
  await page.getByRole("tab", { name: "Local or compatible" }).click();
  for (const [tab, name, text] of typed) await (await visit(tab, name)).fill(text);
  await page.keyboard.press("Escape");
  await app.openSettings("Plan");
  for (const [tab, name, text] of typed) await expect(await visit(tab, name)).toHaveValue(text);
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toContain("dummy-secret");

  const asked: string[] = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void dialog.accept();
  });
  await page.reload();
  await app.openSettings("Plan");
  for (const [tab, name, text] of typed)
    await expect(await visit(tab, name)).toHaveValue(text.includes("secret") ? "" : text);
  await page.reload();
  expect(asked).toEqual(["beforeunload"]);
});
