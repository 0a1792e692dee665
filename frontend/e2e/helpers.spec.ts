import { startHelpers } from "./harness/model";
import { expect, test } from "./harness/test";

test("helpers start in one row, show what they do, and report", async ({ app, model, page }) => {
  await app.send("Pre-order check");
  (await model.main()).end(startHelpers(true, ["reviewer", "Review the power tree"], ["sourcing-bom", "Check stock"]));

  const started = app.rows("started");
  await expect(started.getByText("Faraday and Hopper started working")).toBeVisible();
  await expect(started).toContainText("Sourcing & BOM");
  await expect(started.locator(".activity")).toHaveText([/^Faraday .+…$/, /^Hopper .+…$/]);
  await app.button("Faraday", started).hover();
  await expect(page.getByRole("tooltip")).toContainText("Review the power tree");
  await app.thread("Hopper").locator(".badge").hover();
  await expect(page.getByRole("tooltip")).toHaveText("Sourcing & BOM · working");
  await page.mouse.move(700, 5);
  await app.button("Hopper", started).focus();
  await expect(page.getByRole("tooltip")).toContainText("Check stock");
  await app.composer.focus();
  const [parent, helper] = await Promise.all(["Pre-order check", "Faraday"].map((n) => app.thread(n).boundingBox()));
  expect(helper?.x).toBeGreaterThan((parent?.x ?? Number.NaN) + 10);

  (await model.helper("Review the power tree")).end(["read_file", { path: "power.zen" }]);
  (await model.helper("Review the power tree")).say("Do not order.\n\n- **Critical**: U2 drops out.\n- **Passed** ERC");
  const finished = app.button("Faraday finished");
  await expect(finished).toHaveAttribute("aria-expanded", "false");
  await expect(app.rows("report")).toContainText(/Reviewer · .*s · \$0\.\d\d/);
  await expect(app.timeline).not.toContainText("Do not order.");
  await expect(started.locator(".activity")).toHaveText([/^Hopper/]);

  (await model.helper("Check stock")).refuse(400, "invalid_request_error", "the request was refused");
  await expect(app.button("Hopper failed")).toBeVisible();
  const last = await model.main();
  expect(last.heard).toContain("U2 drops out");
  last.say("One fault to fix.");
  await expect(app.threads.getByRole("button")).toHaveText(["Pre-order check", "Faraday: finished", "Hopper: failed"]);
  // Four answered steps of 18,000 tokens in and 400 out, at $3 and $15 a million.
  await expect(page.locator("header")).toContainText("$0.24");
  await expect(page.locator("header")).toContainText(/\d+% of context/);

  await finished.click();
  await expect(app.rows("report").locator("[data-severity]")).toHaveText(["Critical", "Passed"]);
  await expect(app.rows("report").first()).toContainText(/Open Faraday thread$/);
  await app.button("Open Faraday thread").click();
  await expect(app.title).toHaveText("Faraday");
  await expect(app.rows("task")).toHaveText(/^Task from Pre-order check\s*Review the power tree$/);
  await app.button("Read 1 file").click();
  await app.button("Read power.zen").click();
  await expect(app.timeline.getByRole("group", { name: "Output" })).toContainText('Capacitor(name="C_IN"');
  await app.expectAccessible();
  await page.keyboard.press("Alt+ArrowUp");
  await expect(app.title).toHaveText("Pre-order check");
});

test("a working helper pulses and glows, unless motion is unwanted or unseen", async ({ app, model, page }) => {
  await app.send("Look into it");
  (await model.main()).end(startHelpers(true, ["reviewer", "Review it"]));
  await expect(app.timeline.getByText("Faraday started working")).toBeVisible();
  (await model.helper("Review it")).write("So far");
  await expect(app.rows("started").locator(".activity")).toHaveText("Writing…");

  const animations = () =>
    page.evaluate(() => [...new Set(document.getAnimations().map((a) => (a as CSSAnimation).animationName))].sort());
  await expect.poll(animations).toEqual(["blink", "glow", "pulse"]);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(animations).toEqual([]);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await expect.poll(animations).toEqual([]);
});

test("four work and the rest queue; Stop spares them and Stop all does not", async ({ app, model, page }) => {
  await app.send("Six jobs");
  const tasks = [1, 2, 3, 4, 5, 6].map((n): [string, string] => ["general-purpose", `Job number ${n}`]);
  (await model.main()).end(startHelpers(true, ...tasks));
  await expect(app.timeline).toContainText("Faraday, Hopper, Lovelace, Tesla, Noether and Shannon started working");
  const statuses = app.threads.locator(".helpers .side-note");
  await expect(statuses).toHaveText(["working", "working", "working", "working", "queued", "queued"]);
  await expect(page.getByRole("region", { name: "Helpers" })).toContainText(/4 helpers working.*2 queued/);

  (await model.helper("Job number 2")).say("Done.");
  await expect(statuses).toHaveText(["working", "finished", "working", "working", "working", "queued"]);

  await app.button("Stop").click();
  await expect(app.rows("stopped")).toContainText("Stopped by the user");
  await expect(statuses).toHaveText(["working", "finished", "working", "working", "working", "queued"]);

  await app.button("Stop all").click();
  await expect(statuses).toHaveText(["stopped", "finished", "stopped", "stopped", "stopped", "stopped"]);
  await expect(app.button("Shannon was stopped")).toBeVisible();
  await expect(app.button("Stop all")).toBeHidden();
  await app.button("Resume").click();
  await expect(statuses).toHaveText(["working", "finished", "working", "working", "working", "queued"]);
});

test("typing ends a wait, and a later report wakes the agent", async ({ app, model }) => {
  await app.send("Find an LDO");
  (await model.main()).end(startHelpers(true, ["component-research", "Compare LDOs"]));
  await expect(app.composer).toHaveAttribute("placeholder", "Send a message to stop waiting. Helpers keep working.");

  await app.send("Meanwhile, what is C_IN?");
  const interrupted = await model.main();
  expect(interrupted.heard).toContain("what is C_IN?");
  interrupted.say("It is 10 µF.");
  await expect(app.timeline).toContainText("It is 10 µF.");
  await expect(app.button("Stop")).toBeHidden();
  await expect(app.thread("Faraday")).toContainText("working");

  (await model.helper("Compare LDOs")).say("Use the second.");
  (await model.main()).say("Faraday recommends the second.");
  await expect(app.button("Faraday finished")).toBeVisible();
  await expect(app.rows("prose").last()).toHaveText("Faraday recommends the second.");
});

test("messages show as cards in both threads, and the user can type to a helper", async ({ app, model }) => {
  await app.send("Size the regulator");
  (await model.main()).end(startHelpers(true, ["component-research", "Compare LDOs"]));
  (await model.helper("Compare LDOs")).end(["message_parent", { text: "Is 500 mA the peak?", wait: true }]);
  await expect(app.rows("message")).toHaveText(/^Message from Faraday\s*Is 500 mA the peak\?$/);
  (await model.main()).end(["message_helper", { name: "Faraday", text: "Only the peak." }]);
  (await model.main()).say("I answered.");
  await expect(app.rows("sent")).toContainText("Message to Faraday");

  await app.button("Faraday", app.rows("message")).click();
  await expect(app.rows("message")).toHaveText(/^Message from Size the regulator\s*Only the peak\.$/);
  const busy = await model.helper("Compare LDOs");
  await app.send("Prefer SOT-23");
  await expect(app.rows("user")).toContainText("Queued");
  busy.end(["read_file", { path: "power.zen" }]);
  const next = await model.helper("Compare LDOs");
  expect(next.heard).toContain("Prefer SOT-23");
  await expect(app.rows("user")).not.toContainText("Queued");
  expect(model.unanswered).toEqual([]);

  next.write("Half a comparison");
  await expect(app.timeline).toContainText("Half a comparison");
  await app.button("Stop").click();
  await app.button("Size the regulator", app.rows("message")).click();
  await expect(app.timeline).not.toContainText("Prefer SOT-23");
  await app.button("Faraday was stopped").click();
  await expect(app.rows("report")).toContainText(/Stopped by the user.*Half a comparison/s);
});

test("types load live, and skipped and replaced ones say so", async ({ app, model, fanout, page }) => {
  const types = page.getByRole("button", { name: "Helper types" });
  await expect(types).toHaveText("Helper types 4");
  await types.click();
  fanout.write(".embedr/agents/emc.md", "---\nlabel: EMC check\ndescription: Finds EMC risks\nmodel: nope\n---\nLook.");
  fanout.write(".embedr/agents/reviewer.md", "---\nlabel: House review\ndescription: Our rules\n---\nReview.");
  fanout.write(".embedr/agents/motor.md", "---\nlabel: Motor\n---\nNo description.");
  await expect(app.dialog.getByRole("listitem").filter({ hasText: "EMC check" })).toContainText("Finds EMC risks");
  await expect(app.dialog.getByRole("listitem").filter({ hasText: "House review" })).toContainText("Replaces built-in");
  await expect(app.dialog.locator(".skipped")).toContainText(/motor\.md description-missing.*description/is);
  await app.expectAccessible();
  await page.keyboard.press("Escape");
  await expect(types).toHaveText(/1 skipped\s*5/);

  await app.send("Check it");
  (await model.main()).end(startHelpers(true, ["emc", "Check the layout"], ["reviewer", "Review by our rules"]));
  await expect(app.rows("started")).toContainText("EMC check");
  await expect(app.rows("started")).toContainText("House review (replaces built-in)");
  (await model.helper("Review by our rules")).say("Fine.");
  await expect(app.rows("report")).toContainText("House review (replaces built-in)");
  await app.button("Faraday", app.rows("started")).click();
  await expect(app.rows("notice")).toContainText("not in your plan");

  fanout.write(".embedr/agents/motor.md", "---\ndescription: Sizes motors\n---\nSize it.");
  await expect(types).toHaveText("Helper types 6");
});

test("after a crash nothing runs until Resume", async ({ app, model, fanout, page }) => {
  await app.send("Long job");
  (await model.main()).end(startHelpers(true, ["reviewer", "Review it"]));
  await model.helper("Review it");
  await app.composer.fill("half a thought");
  await fanout.stop("SIGKILL");
  await expect(page.getByRole("alert")).toContainText("Disconnected");
  await app.composer.press("Enter");
  await expect(page.locator(".composer").getByRole("alert")).toContainText("not answering");
  await expect(app.composer).toHaveValue("half a thought");

  await page.goto(await fanout.serve());
  await expect(app.title).toHaveText("Long job");
  await expect(app.rows("stopped")).toContainText("Interrupted");
  await expect(app.thread("Faraday")).toContainText("stopped");
  expect(model.unanswered).toEqual([]);
  await app.button("Resume").click();
  (await model.helper("Review it")).say("All good.");
  await expect(app.button("Faraday finished")).toBeVisible();
  await expect(app.button("Resume")).toBeHidden();
});

test("an idle parent offers to resume its interrupted helpers", async ({ app, model, fanout, page }) => {
  await app.send("Background job");
  (await model.main()).end(startHelpers(false, ["reviewer", "Review it"]));
  (await model.main()).say("It is under way.");
  await model.helper("Review it");
  await expect(app.rows("prose")).toHaveText("It is under way.");
  await fanout.stop();

  await page.goto(await fanout.serve());
  const strip = page.getByRole("region", { name: "Helpers" });
  await expect(strip).toContainText("1 helper interrupted");
  await expect(app.thread("Background job")).toContainText("stopped");
  await app.button("Waiting for you 1").click();
  await app.button("Background job 1 helper interrupted", app.dialog).click();
  await app.button("Resume", strip).click();
  await expect(app.thread("Faraday")).toContainText("working");
});

test("an idle parent resumes the helpers that Stop all stopped", async ({ app, model, page }) => {
  await app.send("Background jobs");
  (await model.main()).end(startHelpers(false, ["reviewer", "Review it"], ["sourcing-bom", "Price it"]));
  (await model.main()).say("They are under way.");
  await expect(app.button("Stop")).toBeHidden();
  await app.button("Stop all").click();
  const strip = page.getByRole("region", { name: "Helpers" });
  await expect(strip).toContainText("2 helpers stopped");
  await app.button("Resume", strip).click();
  await expect(app.threads.locator(".helpers .side-note")).toHaveText(["working", "working"]);
});
