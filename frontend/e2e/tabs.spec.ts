import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Fanout } from "./harness/fanout";
import { goodKey, type Model, type Turn } from "./harness/model";
import { expect, need, test } from "./harness/test";

const claude = fileURLToPath(new URL("../../build/cache/claude/claude", import.meta.url));
const runtimeOf = (fanout: Fanout) => join(fanout.home, "runtime");

/** Drops a command in the first thread's name, and returns its answer. */
async function command(fanout: Fanout, fields: object): Promise<Record<string, string>> {
  const id = randomUUID();
  const dir = join(runtimeOf(fanout), "agent-commands");
  writeFileSync(join(dir, `.tmp-${id}`), JSON.stringify({ id, from: "agent-1", ...fields }));
  renameSync(join(dir, `.tmp-${id}`), join(dir, `cmd-10500-${id}.json`));
  const file = join(dir, "responses", `${id}.json`);
  await expect.poll(() => existsSync(file)).toBe(true);
  const answer = JSON.parse(readFileSync(file, "utf8"));
  rmSync(file);
  expect(answer).toMatchObject({ ok: true });
  return answer;
}

/** Sets up the makers' Claude Code, from build/claude.sh, against the scripted model. */
function installClaude(fanout: Fanout) {
  fanout.install(
    "claude",
    `CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_TMPDIR="$HOME" exec '${claude}' "$@"`,
  );
  mkdirSync(join(fanout.home, ".claude"));
  const settings = { model: "claude-sonnet-4-5", apiKeyHelper: `echo ${goodKey}` };
  writeFileSync(join(fanout.home, ".claude/settings.json"), JSON.stringify(settings));
}

async function nextTurn(model: Model): Promise<Turn> {
  await expect.poll(() => model.unanswered.length, { timeout: 30_000 }).toBe(1);
  return model.takeAll()[0] as Turn;
}

for (const { label, cli, shell } of [
  { label: "Tab", cli: undefined, shell: "shell" },
  { label: "Claude Code tab", cli: "claude", shell: "Bash" },
]) {
  test(`${label}: a command file opens it, it asks for approval, and is closed`, async ({
    ui,
    model,
    fanout,
    page,
  }) => {
    if (cli !== undefined) need(claude);
    if (cli) installClaude(fanout);
    await page.goto(await fanout.serve("--runtime-dir", runtimeOf(fanout)));
    await ui.send("Plan the board");
    (await model.main()).say("Ready.");

    const tab = await command(fanout, { action: "spawnTab", name: "builder-1", prompt: "Count the pins", cli });
    await expect(ui.thread("builder-1")).toContainText("working");
    await expect(ui.rows("started")).toContainText(label);
    (await nextTurn(model)).write("I will note the count.").end([shell, { command: "echo 48 > pins.txt" }]);
    const card = ui.request("builder-1:");
    await expect(card.getByRole("group", { name: "Command" })).toContainText("echo 48 > pins.txt");
    await expect(ui.thread("builder-1")).toContainText("waiting for you");

    await ui.thread("builder-1").click();
    await expect(ui.rows("task")).toContainText("Count the pins");
    await expect(page.getByRole("button", { name: "Effort:" })).toHaveCount(cli ? 0 : 1);
    await ui.button("Allow", card).click();
    (await nextTurn(model)).say("There are 48.");
    await expect(ui.thread("builder-1")).toContainText("finished");
    expect(fanout.read("pins.txt")).toBe("48\n");

    await command(fanout, { action: "sendPrompt", target: tab.agentId, text: "Now remove it" });
    (await nextTurn(model)).end([shell, { command: "rm pins.txt" }]);
    await expect(card).toContainText("rm pins.txt");
    await command(fanout, { action: "closeTab", target: tab.agentId });
    await expect(ui.thread("builder-1")).toContainText("closed");
    await expect(card).toBeHidden();
    await expect(ui.timeline).toContainText("There are 48.");
    expect(fanout.read("pins.txt")).toBe("48\n");
    await ui.thread("Plan the board").click();
    await expect(ui.report("builder-1")).toBeVisible();
    expect(model.unanswered).toEqual([]);
  });
}

test("the user closes a tab that a script left behind, and can still write to it", async ({
  ui,
  model,
  fanout,
  page,
}) => {
  await page.goto(await fanout.serve("--runtime-dir", runtimeOf(fanout)));
  await ui.send("Plan the board");
  (await model.main()).say("Ready.");
  await command(fanout, { action: "spawnTab", name: "builder-1", prompt: "Count the pins" });
  (await nextTurn(model)).say("There are 48.");
  await ui.thread("builder-1").click();
  await ui.button("Thread actions").click();
  await page.getByRole("menuitem", { name: "Close tab" }).click();
  await expect(ui.thread("builder-1")).toContainText("closed");
  expect(readFileSync(join(runtimeOf(fanout), "tabs-10500.json"), "utf8")).not.toContain("builder-1");

  await ui.send("Write that down");
  (await nextTurn(model)).end(["shell", { command: "echo 48 > pins.txt" }]);
  await expect(ui.thread("builder-1")).toContainText("waiting for you");
});
