import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { goodKey } from "./model";

const binary = fileURLToPath(new URL("../../../build/bin/fanout-headless", import.meta.url));

/** The real program, with a project and a home of its own and nothing of the caller's environment. */
export class Fanout {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), "fanout-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.home, "sensor-node");
  private readonly bin = join(this.root, "bin");
  private child: ChildProcess | undefined;

  constructor(
    private readonly modelUrl: string,
    private readonly distributorHost: string,
  ) {
    this.write("power.zen", 'Capacitor(name="C_IN", value="10uF")\nRegulator(name="U2", out="3V3")\n');
  }

  write(path: string, content: string | Uint8Array) {
    const file = join(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  read(path: string): string {
    return readFileSync(join(this.project, path), "utf8");
  }

  /** Runs git in the project. */
  git(...args: string[]): string {
    const env = { HOME: this.home, PATH: "/usr/bin:/bin", GIT_CONFIG_NOSYSTEM: "1" };
    return execFileSync("git", args, { cwd: this.project, env, encoding: "utf8" });
  }

  /** Makes the project a repository with one commit. */
  commit() {
    this.git("init", "-q", "-b", "main");
    this.git("config", "user.name", "Test");
    this.git("config", "user.email", "test@example.com");
    this.git("add", ".");
    this.git("commit", "-qm", "Start");
  }

  /** Puts a shell script on Fanout's PATH, ahead of any real program of that name. */
  install(name: string, script: string) {
    mkdirSync(this.bin, { recursive: true });
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    // A login shell may set a PATH of its own.
    writeFileSync(join(this.home, ".profile"), `export PATH="${this.bin}:$PATH"\n`);
  }

  /** Serves the project with a working model, and returns the URL. */
  serve(...flags: string[]): Promise<string> {
    return this.serveAt(this.project, ...flags);
  }

  serveAt(project: string, ...flags: string[]): Promise<string> {
    const args = ["serve", "--project", project, "--model", "anthropic/claude-sonnet-4-6", ...flags];
    return this.start(args, { ANTHROPIC_API_KEY: goodKey });
  }

  async start(args: string[], variables: Record<string, string> = {}): Promise<string> {
    const env = {
      HOME: this.home,
      FANOUT_HOME: join(this.root, "data"),
      PATH: `${this.bin}:/usr/bin:/bin`,
      // Without this, the keyring library looks for the user's session bus at its usual path.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      ANTHROPIC_BASE_URL: this.modelUrl,
      // It needs no key, so it would otherwise be asked at its public address.
      JLCSEARCH_BASE_URL: `http://${this.distributorHost}`,
      FANOUT_LOCAL_SERVERS: "off",
      ...variables,
    };
    const child = spawn(binary, args, { env, cwd: this.home });
    this.child = child;
    let complaints = "";
    child.stderr.on("data", (chunk) => {
      complaints += chunk;
    });
    return new Promise((resolve, reject) => {
      createInterface(child.stdout).once("line", resolve);
      child.once("error", reject);
      child.once("close", (code) => reject(new Error(`fanout ended with ${code}: ${complaints}`)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const child = this.child;
    if (child?.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.root, { recursive: true, force: true });
  }
}
