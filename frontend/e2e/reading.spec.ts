import { expect, test } from "./harness/test";

test("code is coloured and can be copied, and a path opens its file at the line", async ({
  app,
  fanout,
  model,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  fanout.write("src/main.c", Array.from({ length: 200 }, (_, i) => `int line${i + 1};`).join("\n"));
  await app.send("Show me");
  const code = "static int rail = 33; // <b>tenths</b>";
  (await model.main()).say(
    `See \`src/main.c:150\`, not \`src/gone.c\`.\n\n\`\`\`c\n${code}\n\`\`\`\n\n| Rail | V |\n| - | - |\n| VDD | 3.3 |`,
  );
  await expect(app.rows("prose").locator(".hljs-comment")).toHaveText("// <b>tenths</b>");
  await expect(app.timeline.getByRole("cell")).toHaveText(["VDD", "3.3"]);
  await app.button("Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  const path = app.timeline.getByRole("link");
  await expect(path).toHaveText(["src/main.c:150"]);
  await app.expectAccessible();

  await path.click();
  await expect(app.dialog).toContainText("int line150;");
  await expect(app.dialog.locator("mark")).toBeInViewport();
  await app.expectAccessible();
  await page.keyboard.press("Escape");
  await expect(path).toBeFocused();
});

test("a command's output is shown live, in its colours", async ({ app, model }) => {
  await app.choose("Mode", "Bypass permissions");
  await app.send("Build");
  (await model.main()).end([
    "shell",
    { command: String.raw`printf 'main.c: \033[1;31merror\033[0m: no rail\n'; sleep 600` },
  ]);
  await expect(app.timeline.locator(".live-output")).toHaveText("main.c: error: no rail");
  await expect(app.timeline.locator(".live-output .ansi-red")).toHaveText("error");
  await app.expectAccessible();
});

test("a thread opens where it was left, and a search goes to a row that was not loaded", async ({
  app,
  model,
  page,
}) => {
  await app.send("水晶振動子の負荷容量");
  await model.main();
  const thread = new URL(page.url()).hash.slice(1);
  for (let n = 1; n <= 260; n++) await app.post("send", { thread, key: `k${n}`, text: `Note ${n}.` });
  await page.reload();
  const note = (n: number) => app.rows("user").filter({ hasText: `Note ${n}.` });
  const scrollTo = (n: number, top: number) =>
    expect(async () => {
      await app.timeline.evaluate((box, top) => box.scrollBy({ top }), top);
      expect(await note(n).count()).toBe(1);
    }).toPass({ intervals: [30] });
  const row = note(200);
  await scrollTo(200, -1500);
  await row.scrollIntoViewIfNeeded();
  await expect(app.button("Latest")).toBeVisible();
  const before = await row.boundingBox();
  await page.keyboard.press("Control+n");
  await app.thread("水晶").click();
  // A box scrolls by whole pixels, and rows are not whole pixels tall.
  await expect
    .poll(async () => Math.abs(((await row.boundingBox())?.y ?? 0) - (before?.y ?? Number.NaN)))
    .toBeLessThan(1);
  await app.button("Latest").click();
  await expect(app.rows("user").last()).toBeInViewport();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("負荷");
  await page
    .getByRole("option")
    .filter({ has: page.locator("mark") })
    .click();
  await expect(app.rows("user").filter({ hasText: "負荷容量" })).toBeInViewport();
  await expect(note(260)).toHaveCount(0);
  await scrollTo(260, 1500);
  expect(await app.rows("user").count()).toBeLessThanOrEqual(200);
});

test("a thread that was open shows its rows before Fanout answers, and then what came meanwhile", async ({
  app,
  model,
  page,
}) => {
  await app.send("Check the rail");
  const turn = await model.main();
  turn.write("It sags");
  await expect(app.timeline).toContainText("It sags");
  await page.keyboard.press("Control+n");
  await expect(page.locator(".row")).toHaveCount(0);
  turn.say(" to 2.9 V.");
  await expect(app.thread("Check the rail")).toContainText("unread");

  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/sync", (route) => held.then(() => route.continue()));
  await app.thread("Check the rail").click();
  await expect(app.rows("user")).toHaveText("Check the rail");
  await expect(app.rows("prose")).toHaveCount(0);
  release();
  await expect(app.rows("prose")).toContainText("It sags to 2.9 V.");
  await expect(app.timeline.getByText("It sags")).toHaveCount(1);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a thread keeps its place in opened reasoning, and Find goes to the start of a reply", async ({
  app,
  model,
  page,
}) => {
  const paragraphs = (word: string) => Array.from({ length: 60 }, (_, i) => `${word} ${i}.`).join("\n\n");
  await app.send("Think");
  (await model.main())
    .think(paragraphs("Thought"))
    .write(paragraphs("Answer"))
    .end(["read_file", { path: "power.zen" }]);
  (await model.main()).say(paragraphs("More"));
  await expect(app.rows("prose")).toHaveCount(2);
  await app.button("Reasoning").click();
  const line = app.timeline.getByText("Thought 40.");
  await line.scrollIntoViewIfNeeded();
  const before = await line.boundingBox();
  await page.getByRole("button", { name: "New thread" }).click();
  await app.thread("Think").click();
  await expect.poll(() => line.boundingBox()).toEqual(before);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("Answer 0.");
  await page.getByRole("option").click();
  await expect(app.timeline.getByText("Answer 0.")).toBeInViewport();
});

test("Markdown that is nested too deep to draw is shown as text", async ({ app, model }) => {
  await app.send("Quote");
  (await model.main()).say(`${">".repeat(5000)} deep`);
  await expect(app.rows("prose")).toContainText(">> deep");
});
