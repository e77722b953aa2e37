/** tests/client/test_typescript.py runs this folder against a real server, with the package installed from its tarball. */

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { type Schemas, Toolkeep, type ToolkeepOptions } from "toolkeep-client";

export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
export const HOLD_PROD = { approval: [{ paths: ["prod/"] }] };
export const params = { workspace: "main" };

/** A new tenant with the workspace `main`. `keep` has an agent's key, and `admin` the admin token. */
export async function space(policy: Schemas["Policy"] = {}) {
  const tenant = `t-${crypto.randomUUID()}`;
  const admin = new Toolkeep({ tenant });
  await admin.request("POST /v1/admin/tenants", { body: { id: tenant } });
  await admin.request("POST /v1/admin/tenants/{tenant}/workspaces", {
    params: { tenant },
    body: { name: "main", policy },
  });
  const newKey = async (...scopes: NonNullable<Schemas["NewKey"]["scopes"]>) =>
    (await admin.request("POST /v1/admin/tenants/{tenant}/keys", { params: { tenant }, body: { scopes } })).token;
  const token = await newKey("call", "files");
  return {
    tenant,
    token,
    admin,
    keep: new Toolkeep({ token }),
    reviewer: new Toolkeep({ token: await newKey("review") }),
    async files() {
      const files: Record<string, string> = {};
      for await (const { path } of admin.listFiles("main")) {
        files[path] = new TextDecoder().decode((await admin.getFile("main", path)).content ?? undefined);
      }
      return files;
    },
  };
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

export async function eventually<T>(find: () => Promise<T | undefined>): Promise<T> {
  for (let tries = 0; tries < 600; tries++) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error("still not found after 30 s");
}

export async function listen(t: TestContext, listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Answers in place of the service. `send` passes the request on, and gives the service's answer. */
export type Fault = (response: ServerResponse, send: () => Promise<Upstream>) => unknown;
type Upstream = { head: IncomingMessage; body: Buffer };

export const pass: Fault = async (response, send) => {
  const { head, body } = await send();
  response.writeHead(head.statusCode ?? 500, head.headers).end(body);
};
export const loseAnswer: Fault = async (response, send) => {
  await send();
  response.destroy();
};
export const cutAnswer: Fault = async (response, send) => {
  const { head, body } = await send();
  response.writeHead(200, head.headers).write(body.subarray(0, body.length / 2), () => response.destroy());
};
export function answer(status: number, headers = {}, body = ""): Fault {
  return (response) => response.writeHead(status, headers).end(body);
}

/** A client behind a proxy, whose requests meet these faults in turn, and then none. */
export async function behindProxy(t: TestContext, options: ToolkeepOptions, ...faults: Fault[]) {
  const requests: IncomingMessage[] = [];
  const { url, server } = await listen(t, async (incoming, response) => {
    requests.push(incoming);
    const content = await buffer(incoming);
    await (faults.shift() ?? pass)(response, async () => {
      const { method, headers, url: path } = incoming;
      const [head] = await once(
        request(process.env.TOOLKEEP_URL ?? "", { method, headers, path }).end(content),
        "response",
      );
      return { head, body: await buffer(head) };
    });
  });
  return { keep: new Toolkeep({ ...options, url }), requests, server };
}
