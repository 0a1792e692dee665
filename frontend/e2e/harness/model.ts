import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";

export const goodKey = "sk-ant-dummy-key-for-tests";

export type ToolCall = [name: string, input: object];

interface Body {
  model: string;
  system?: unknown;
  messages: unknown[];
  tools?: { name: string }[];
}

let callCount = 0;

/** One request to the model, held open until the test has answered it. */
export class Turn {
  private index = -1;
  private open: "text" | "thinking" | "tool_use" | null = null;

  constructor(
    readonly body: Body,
    private readonly response: ServerResponse,
  ) {}

  /** The conversation as the model was sent it. */
  get heard(): string {
    return JSON.stringify(this.body.messages);
  }

  get abandoned(): boolean {
    return this.response.destroyed;
  }

  think(thinking: string): this {
    if (this.open !== "thinking") this.begin({ type: "thinking", thinking: "", signature: "" });
    return this.delta({ type: "thinking_delta", thinking });
  }

  write(text: string): this {
    if (this.open !== "text") this.begin({ type: "text", text: "" });
    return this.delta({ type: "text_delta", text });
  }

  say(text: string) {
    this.write(text).end();
  }

  end(...calls: ToolCall[]) {
    for (const [name, input] of calls) {
      this.begin({ type: "tool_use", id: `toolu_${++callCount}`, name, input: {} });
      this.delta({ type: "input_json_delta", partial_json: JSON.stringify(input) });
    }
    this.close();
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    this.emit("message_delta", { delta: { stop_reason }, usage: { output_tokens: 400 } });
    this.emit("message_stop", {});
    this.response.end();
  }

  refuse(status: number, type: string, message: string) {
    refuse(this.response, status, type, message);
  }

  overloaded(retryAfterSeconds: number) {
    this.response.setHeader("Retry-After", retryAfterSeconds);
    this.refuse(529, "overloaded_error", "Overloaded");
  }

  private begin(block: { type: "text" | "thinking" | "tool_use" } & Record<string, unknown>) {
    if (this.index < 0) {
      this.response.writeHead(200, { "Content-Type": "text/event-stream" });
      const usage = { input_tokens: 18_000, output_tokens: 1 };
      const message = { id: "msg_1", type: "message", role: "assistant", model: this.body.model, content: [], usage };
      this.emit("message_start", { message });
    }
    this.close();
    this.open = block.type;
    this.emit("content_block_start", { index: ++this.index, content_block: block });
  }

  private close() {
    if (this.open === "thinking") this.delta({ type: "signature_delta", signature: "c2lnbmVk" });
    if (this.open) this.emit("content_block_stop", { index: this.index });
    this.open = null;
  }

  private delta(delta: object): this {
    this.emit("content_block_delta", { index: this.index, delta });
    return this;
  }

  private emit(type: string, data: object) {
    this.response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  }
}

function refuse(response: ServerResponse, status: number, type: string, message: string) {
  response.writeHead(status, { "Content-Type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type, message } }));
}

/** A loopback stand-in for the Messages API. It says nothing until a test takes a request and answers it. */
export class Model {
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private turns: Turn[] = [];

  async start(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The requests that no test has taken. */
  get unanswered(): Turn[] {
    return this.turns.filter((turn) => !turn.abandoned);
  }

  /** The next request of a top-level thread. */
  main(): Promise<Turn> {
    return this.take("the main agent", isMain);
  }

  /** The next request of the helper that was given a task. */
  helper(task: string): Promise<Turn> {
    return this.take(task, (turn) => !isMain(turn) && turn.heard.split("<task from=")[1]?.includes(task) === true);
  }

  /** The next request of a tier, such as "2-0". */
  tier(place: string): Promise<Turn> {
    return this.take(`tier ${place}`, (turn) =>
      JSON.stringify(turn.body.system ?? "").includes(`You are etherclaw-tier${place},`),
    );
  }

  /** The next request for a summary. */
  notes(): Promise<Turn> {
    return this.take("the summariser", (turn) => turn.heard.includes("The conversation:"));
  }

  /** Every request that has come and not been taken. */
  takeAll(): Turn[] {
    const turns = this.unanswered;
    this.turns = [];
    return turns;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async take(who: string, wanted: (turn: Turn) => boolean): Promise<Turn> {
    const find = () => this.unanswered.find(wanted);
    await expect.poll(find, { message: `a request from: ${who}`, intervals: [10] }).toBeDefined();
    const turn = find() as Turn;
    this.turns = this.turns.filter((other) => other !== turn);
    return turn;
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const key = request.headers["x-api-key"] ?? request.headers.authorization?.replace("Bearer ", "");
    if (key !== goodKey) {
      refuse(response, 401, "authentication_error", "invalid x-api-key");
    } else if (request.method === "GET") {
      const data = ["claude-sonnet-4-6", "claude-haiku-4-5"].map((id) => ({ type: "model", id }));
      response.writeHead(200, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ data, has_more: false }));
    } else {
      // The list may be replaced while the body arrives.
      const body = (await json(request)) as Body;
      this.turns.push(new Turn(body, response));
    }
  }
}

function isMain(turn: Turn): boolean {
  return turn.body.tools?.some((tool) => tool.name === "start_helpers") ?? false;
}

export function startHelpers(wait: boolean, ...tasks: [type: string, task: string][]): ToolCall {
  return ["start_helpers", { wait, tasks: tasks.map(([type, task]) => ({ type, task })) }];
}
