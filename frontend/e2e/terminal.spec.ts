import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Route } from "@playwright/test";
import { startHelpers } from "./harness/model";
import { expect, test } from "./harness/test";

/** The board is the far end of a pseudo-terminal. */
async function plugBoard() {
  test.skip(process.platform !== "linux", "the board is util-linux's script");
  const board = spawn("script", ["-qfc", "stty raw -echo; tty; exec sleep 120", "/dev/null"], {
    env: { PATH: "/usr/bin:/bin" },
  });
  const lines = createInterface(board.stdout);
  const [port] = await once(lines, "line");
  return { board, lines, port: String(port) };
}

test("the shell takes every key, outlasts a reload, and starts again", async ({ app, model, fanout, page }) => {
  await app.send("Think it over");
  const turn = await model.main();
  await app.openPanel("Terminal");
  const keys = app.panel.getByRole("textbox", { name: "Shell" });
  const screen = app.panel.locator(".xterm-rows:visible");
  const enter = (line: string) => page.keyboard.type(`${line}\n`);
  await expect(keys).toBeFocused();
  await enter("echo $FANOUT_AGENT_ID $FANOUT_PORT $FANOUT_RUNTIME_DIR >who; stty size >narrow; echo $((6*7))nd");
  await expect(screen).toContainText("42nd");
  const [agent, port, runtime] = fanout.read("who").trim().split(" ");
  expect(JSON.stringify(turn.body.system)).toContain(`you are ${agent} on port ${port}; commands go in ${runtime}`);

  await enter("clear; echo $((7*7))th; cat -v");
  await expect(screen).toContainText("49th");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+k");
  await expect(screen).toContainText("^[^K");
  await page.keyboard.press("Control+c");
  await expect(screen).toContainText("^C");
  expect(turn.abandoned).toBe(false);

  await page.keyboard.type("echo ");
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "ていこう", selectionStart: 4, selectionEnd: 4 });
  await ime.send("Input.insertText", { text: "抵抗" });
  await expect(screen).toContainText("抵抗");
  await app.button("Expand the panel").click();
  await keys.focus();
  await enter(" >word; stty size >wide; printf '\\e[31m%s\\e[m\\n' $((8*8))th");
  await expect(screen).toContainText("64th");
  expect(fanout.read("word")).toBe("抵抗\n");
  const columns = (file: string) => Number(fanout.read(file).split(" ")[1]);
  expect(columns("wide")).toBeGreaterThan(columns("narrow"));
  await app.expectAccessible();

  await page.keyboard.press("Shift+Escape");
  await expect(app.panel.getByRole("tab", { name: "Shell" })).toBeFocused();
  await page.reload();
  await expect(screen).toContainText("64th");
  await keys.focus();
  await enter("exit 3");
  await expect(app.panel).toContainText("The shell ended with status 3.");
  await expect(app.button("New shell")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(keys).toBeFocused();
  await enter("echo $((9*9))st");
  await expect(screen).toContainText(/64th.*81st/);
  expect(turn.abandoned).toBe(false);
});

test("flash commands ask and queue, the monitor gives way, and Stop asks", async ({ ui, model, fanout, page }) => {
  const { board, lines, port } = await plugBoard();
  try {
    const gate = join(fanout.home, "gate");
    execFileSync("mkfifo", [gate]);
    fanout.install("esptool", `printf '\\033[32mWriting\\033[m\\n'; cat ${gate}`);
    await page.goto(await fanout.serve("--mode", "bypassPermissions"));
    await ui.openPanel("Terminal");
    await ui.panel.getByRole("tab", { name: "Serial monitor" }).click();
    await ui.panel.getByRole("textbox", { name: "Port" }).fill(join(fanout.home, "unplugged"));
    await ui.button("Connect").click();
    await expect(ui.panel.getByRole("alert")).toContainText("There is no port");
    await ui.panel.getByRole("textbox", { name: "Port" }).fill(port);
    await ui.button("Connect").click();
    const status = ui.panel.getByRole("status");
    await expect(status).toContainText("Listening");
    board.stdin.write("\x1b[32mI (31) boot: rev A\x1b[0m\r\n");
    const screen = ui.panel.locator(".xterm-rows:visible");
    await expect(screen).toContainText("boot: rev A");
    const heard = once(lines, "line");
    await ui.panel.getByRole("textbox", { name: "Line to send" }).fill("version");
    await page.keyboard.press("Enter");
    expect(await heard).toEqual(["version"]);

    await ui.send("Flash both builds");
    (await model.main()).end(["read_serial", {}]);
    const lead = await model.main();
    expect(lead.heard).toContain("listening.]\\nI (31) boot: rev A");
    lead.end(startHelpers(true, ["general-purpose", "Flash A"], ["general-purpose", "Flash B"]));
    const queue = ui.panel.getByRole("list", { name: "Flash queue" }).getByRole("listitem");
    for (const [index, build] of ["A", "B"].entries()) {
      (await model.helper(`Flash ${build}`)).end([
        "shell",
        { command: `esptool -p ${port} write-flash 0 ${build}.bin` },
      ]);
      await ui.button("Allow", ui.timeline).click();
      await expect(queue).toHaveCount(index + 1);
    }
    await expect(queue).toHaveText([/^Flashing.*A\.bin/, /^Queued.*B\.bin/]);
    await expect(ui.timeline).toContainText(`Waiting for ${port} (1 ahead)…`);
    await expect(status).toHaveText("Paused while a flash command runs");
    await ui.expectAccessible();

    await queue.first().getByRole("button").click();
    await expect(ui.timeline.locator(".ansi-green")).toHaveText("Writing");
    await ui.composer.press("Escape");
    await expect(ui.button("Let it finish", ui.dialog)).toBeFocused();
    await ui.expectAccessible();
    await page.keyboard.press("Enter");
    await expect(queue).toHaveCount(2);
    await ui.composer.press("Escape");
    await ui.button("Stop anyway", ui.dialog).click();
    await expect(queue).toHaveText([/^Flashing.*B\.bin/]);

    await ui.panel.getByRole("tab", { name: "Shell" }).click();
    await expect(ui.panel.getByRole("textbox", { name: "Shell" })).toBeFocused();
    await page.keyboard.type("echo Verified >~/gate\n");
    expect((await model.helper("Flash B")).heard).toContain("Writing\\nVerified");
    await ui.panel.getByRole("tab", { name: "Serial monitor" }).click();
    await expect(status).toContainText("Listening");
    board.stdin.write("boot: rev B\r\n");
    await expect(screen).toContainText(/rev A.*rev B/);
  } finally {
    board.kill();
  }
});

test("what is typed while the shell starts reaches it whole", async ({ app, page }) => {
  const starts: Route[] = [];
  await page.route("**/api/startShell", (route) => void starts.push(route));
  const screen = app.panel.locator(".xterm-rows:visible");
  const typeAcrossTheStart = async (before: string, after: string) => {
    await page.keyboard.type(before);
    await expect.poll(() => starts.length).toBe(1);
    await starts.pop()?.continue();
    await page.keyboard.type(after);
  };
  await app.openPanel("Terminal");
  await typeAcrossTheStart("echo $((6*7))nd\nec", "ho $((7*7))th; exit\n");
  await expect(screen).toContainText(/42nd.*49th/);
  await app.button("New shell").click();
  await typeAcrossTheStart("echo $((8", "*8))th\n");
  await expect(screen).toContainText("64th");
});

test("the monitor outlasts noise, and its unsent line a reload", async ({ app, page }) => {
  const { board, port } = await plugBoard();
  try {
    await app.openPanel("Terminal");
    await app.panel.getByRole("tab", { name: "Serial monitor" }).click();
    await app.panel.getByRole("textbox", { name: "Port" }).fill(port);
    await app.button("Connect").click();
    const line = app.panel.getByRole("textbox", { name: "Line to send" });
    await line.fill("set gain 1");
    board.stdin.write("rst\x1bPq\x1b(0\x1b_#\r\nboot: rev A\r\n");
    const screen = app.panel.locator(".xterm-rows:visible");
    await expect(screen).toContainText("boot: rev A");
    await page.reload();
    await expect(screen).toContainText("boot: rev A");
    await expect(line).toHaveValue("set gain 1");
  } finally {
    board.kill();
  }
});
