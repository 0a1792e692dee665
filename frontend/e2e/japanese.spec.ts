import { startHelpers } from "./harness/model";
import { expect, test } from "./harness/test";

test.use({ locale: "ja-JP" });

test("on a Japanese system the page is Japanese, and what people and models wrote is left alone", async ({
  app,
  model,
  page,
}) => {
  await expect(page.locator("html")).toHaveAttribute("lang", "ja");
  await page.getByRole("textbox", { name: "メッセージ" }).fill("Stopped by the user.");
  await page.keyboard.press("Enter");
  (await model.main()).write("Thinking…").end(startHelpers(true, ["general-purpose", "Build it"]));
  const timeline = page.getByRole("group", { name: "タイムライン" });
  await expect(timeline).toContainText("Faraday を待っています…");
  await expect(timeline.locator(".bubble, .markdown")).toHaveText(["Stopped by the user.", "Thinking…"]);

  (await model.helper("Build it")).end(["read_file", { path: "power.zen" }], ["shell", { command: "true" }]);
  await app.expectAccessible();
  await app.button("許可").click();
  (await model.helper("Build it")).say("できました。");
  await expect(app.button("Faraday が完了しました")).toBeVisible();
  await page.getByRole("navigation").getByRole("button", { name: "Faraday" }).click();
  await expect(timeline).toContainText("1 件のファイルを読み取り、1 件のコマンドを実行");
});

test("a call that fails says why in Japanese", async ({ app, model, page }) => {
  await page.getByRole("textbox", { name: "メッセージ" }).fill("読んで");
  await page.keyboard.press("Enter");
  (await model.main()).end(["read_file", { path: "missing/file.txt" }]);
  (await model.main()).say("ありません。");
  await app.button("1 件が失敗").click();
  const timeline = page.getByRole("group", { name: "タイムライン" });
  await timeline.locator(".calls .fold").click();
  await expect(timeline.locator("pre")).toHaveText("missing/file.txt は存在しません");
});

test("the demo speaks the page's language", async ({ fanout, page }) => {
  await page.goto(await fanout.start([]));
  await page.getByRole("button", { name: "デモを試す" }).click();
  const timeline = page.getByRole("group", { name: "タイムライン" });
  await expect(timeline).toContainText("基板を 50 枚発注する前に");
  await expect(timeline).toContainText("独立した 6 つの作業", { timeout: 60_000 });
});
