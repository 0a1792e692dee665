import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base } from "./test";

interface Listener {
  host: string;
  requests: IncomingMessage[];
  stop: () => void;
}

/** Starts loopback servers that give one answer to everything. */
export const test = base.extend<{ listen: (status: number, body: object) => Promise<Listener> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  listen: async ({}, use) => {
    const started: Listener[] = [];
    await use(async (status, body) => {
      const requests: IncomingMessage[] = [];
      const server = createServer((request, response) => {
        requests.push(request);
        response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
      const listener = { host, requests, stop: () => void server.close().closeAllConnections() };
      started.push(listener);
      return listener;
    });
    for (const { stop } of started) stop();
  },
});
