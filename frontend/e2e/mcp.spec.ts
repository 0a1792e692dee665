import { expect, test } from "./harness/test";

/** The least that a stdio server can be. Its one tool answers with the variable SHOP. */
const server = `
const results = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "parts", version: "1" } },
  "tools/list": { tools: [{ name: "find_part", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "text", text: "In stock at " + process.env.SHOP }] },
};
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] }));
});`;

test.beforeEach(({ fanout }) => {
  fanout.write("server.cjs", server);
  fanout.install("parts-server", `echo started > started; exec "${process.execPath}" server.cjs`);
});

test("a server added in Settings shows its state, and its tool asks first", async ({ app, page, model, fanout }) => {
  fanout.install("stock-server", "echo 'Error: cannot open stock.db' >&2; exit 1");
  await page.getByRole("button", { name: "Settings" }).click();
  await app.dialog.getByRole("tab", { name: "MCP servers" }).click();
  const fill = async (name: string) => {
    await app.button("Add a server").click();
    await app.dialog.getByRole("textbox", { name: "Name" }).fill(name);
    await app.dialog.getByLabel("Command or URL").fill(`${name}-server`);
  };
  await fill("stock");
  await app.button("Save").click();
  const stock = app.dialog.getByRole("listitem", { name: "stock" });
  await expect(stock).toContainText(/Failed.*exit status 1.*cannot open stock\.db/);

  await fill("parts");
  await app.button("Add a variable").click();
  await app.dialog.getByRole("textbox", { name: "Variable 1" }).fill("SHOP");
  await app.dialog.getByLabel("Value 1").fill("dummy-secret-shop");
  await app.expectAccessible();
  await app.button("Save").click();
  const parts = app.dialog.getByRole("listitem", { name: "parts" });
  await expect(parts).toContainText(/Ready.*SHOP=\(secret\).*1 tool/s);
  await app.button("Switch off stock").click();
  await expect(stock).toContainText("Off");
  await app.button("Remove stock").click();
  await app.button("Remove", stock).click();
  await expect(stock).toBeHidden();
  await page.keyboard.press("Escape");

  await app.send("Find a capacitor");
  (await model.main()).end(["mcp__parts__find_part", { value: "10 µF" }]);
  const request = app.request("The agent: call mcp__parts__find_part");
  await expect(request).toContainText(/wants to call an MCP tool.*"value":"10 µF"/);
  await app.button("Allow", request).click();
  expect((await model.main()).heard).toContain("In stock at [key hidden by Fanout]");
});

test("a project's server waits for trust, and again once its file changes", async ({ ui, page, fanout }) => {
  const bring = (...args: string[]) =>
    fanout.write(".mcp.json", JSON.stringify({ mcpServers: { parts: { command: "parts-server", args } } }));
  bring();
  await page.goto(await fanout.serve());
  const banner = page.getByText("This project brings 1 MCP server.");
  await expect(banner).toBeVisible();
  await ui.expectAccessible();
  await ui.button("Review").click();
  const parts = ui.dialog.getByRole("listitem", { name: "parts" });
  await expect(parts).toContainText("Not trusted");
  await ui.expectAccessible();
  expect(() => fanout.read("started")).toThrow("ENOENT");
  await ui.button("Trust").click();
  await expect(parts).toContainText("Ready");

  bring("--other");
  await expect(ui.button("Trust")).toBeDisabled();
  await ui.button("Show them again").click();
  await expect(parts).toContainText(/Not trusted.*--other/);
  await page.keyboard.press("Escape");
  await expect(banner).toBeVisible();
  await ui.button("Not now").click();
  await expect(banner).toBeHidden();
});

test("a saved secret is never dropped unasked", async ({ app }) => {
  const values = [{ name: "SHOP", value: "dummy-secret-shop", secret: true }];
  await app.openSettings("MCP servers");
  await app.post("saveMcp", { server: { name: "parts", command: "parts-server", values } });
  const parts = app.dialog.getByRole("listitem", { name: "parts" });
  await app.button("Edit parts").click();
  await app.dialog.getByRole("checkbox", { name: "Secret" }).uncheck();
  await app.button("Save").click();
  await expect(app.dialog.getByRole("alert")).toContainText("Enter the value of SHOP again, or keep it a secret");
  await app.button("Remove variable 1").click();
  await app.button("Save").click();
  await app.answer("This deletes the secret that is saved for SHOP.", "Keep it");
  await expect(parts).toContainText("SHOP=(secret)");
  await app.button("Save").click();
  await app.answer("SHOP", "Delete and save");
  await expect(parts).not.toContainText("SHOP");
});

test("a server that is switched off stays off when it is edited", async ({ app }) => {
  await app.openSettings("MCP servers");
  await app.post("saveMcp", { server: { name: "parts", command: "parts-server" } });
  const parts = app.dialog.getByRole("listitem", { name: "parts" });
  await app.button("Edit parts").click();
  await app.button("Switch off parts").click();
  await expect(parts).toContainText("Off");
  for (const flag of ["--first", "--second"]) {
    await app.dialog.getByLabel("Command or URL").fill(`parts-server ${flag}`);
    await app.button("Save").click();
    await expect(parts).toContainText(new RegExp(`Off.*${flag}`));
    await expect(app.button("Add a server")).toBeVisible();
    await app.button("Edit parts").click();
  }
});
