/** Methods for calls, approvals and files, and a typed way to reach every other route. */

import { Connection, type ConnectionOptions, readJson } from "./connection.ts";
import { type RunEvent, readEvents } from "./events.ts";
import type { Options } from "./requests.ts";
import { sleep } from "./retries.ts";
import type {
  Abortable,
  Answer,
  Approval,
  CallResult,
  Content,
  Item,
  JsonRoute,
  ListRoute,
  Query,
  RequestArguments,
  Route,
  Schemas,
} from "./types.ts";

export interface ToolkeepOptions extends ConnectionOptions {
  /** How long a held call waits for its decision. By default, as long as the approval lasts. */
  waitSeconds?: number;
}

/** The body of `POST .../calls`. `calls` may hold a provider's own objects, and `wait_seconds` has no upper bound. */
export type Batch = Omit<Schemas["CallsRequest"], "calls"> & { calls?: readonly object[] | null } & Abortable;

/** The session and turn that the audit log records for a transfer. */
export interface Attribution extends Abortable {
  session_id?: string;
  turn_id?: string;
}

export interface FileOptions extends Attribution {
  if_match?: string;
  if_none_match?: string;
}

export interface DownloadOptions extends FileOptions, Query<typeof GET_FILE> {
  /** Such as `bytes=0-499`. */
  range?: string;
  if_range?: string;
}

export interface Download<T> {
  /** Null if `if_none_match` matched. */
  content: T | null;
  content_type: string | null;
  content_range: string | null;
  etag: string;
}

const CALLS = "POST /v1/workspaces/{workspace}/calls";
const TOOLS = "GET /v1/workspaces/{workspace}/tools";
const GET_FILE = "GET /v1/workspaces/{workspace}/files/{path}";
const LIST_FILES = "GET /v1/workspaces/{workspace}/files";
const LONGEST_POLL_SECONDS = 50; // Many proxies cut a request that has been silent for a minute.
const SHORTEST_POLL_SECONDS = 1;

export class Toolkeep {
  readonly #connection: Connection;
  readonly #waitSeconds: number;

  constructor(options: ToolkeepOptions = {}) {
    this.#connection = new Connection(options);
    this.#waitSeconds = options.waitSeconds ?? Infinity;
  }

  /** Any route that answers with JSON, or with nothing. */
  request<R extends JsonRoute>(route: R, ...[options]: RequestArguments<R>): Promise<Answer<R>> {
    return this.#connection.send(route, (options ?? {}) as Options, readJson<Answer<R>>);
  }

  /** Any route, with its body left to read. It is not retried once the body has begun. */
  response<R extends Route>(route: R, ...[options]: RequestArguments<R>): Promise<Response> {
    return this.#connection.send(route, (options ?? {}) as Options, (response) => response);
  }

  /** The items of any list. Pages are fetched as they are needed. */
  async *items<R extends ListRoute>(route: R, ...[given]: RequestArguments<R>): AsyncGenerator<Item<R>> {
    let options = (given ?? {}) as Options;
    for (;;) {
      const page = await this.#connection.send(route, options, readJson<{ items: Item<R>[]; next_cursor?: string }>);
      yield* page.items;
      // At its end, the audit feed gives back the cursor that it was sent.
      if (!page.next_cursor || page.next_cursor === options.query?.cursor) return;
      options = { ...options, query: { ...options.query, cursor: page.next_cursor } };
    }
  }

  /** With a `format`, name the provider's type of tool as `T`. */
  async tools<T = Schemas["ToolDefinition"]>(
    workspace: string,
    { signal, ...query }: Query<typeof TOOLS> & Abortable = {},
  ): Promise<T[]> {
    return (await this.request(TOOLS, { params: { workspace }, query, signal })).tools as T[];
  }

  /** Runs the calls of one reply of the model, and waits for the decision on any that is held. */
  async run(workspace: string, batch: Batch): Promise<Schemas["CallsResponse"]> {
    let answer!: Schemas["CallsResponse"];
    for await (const options of this.#rounds(workspace, batch)) {
      answer = await this.#connection.send(CALLS, options, readJson<Schemas["CallsResponse"]>);
      if (!answer.pending) break;
    }
    return answer;
  }

  /** Like `run`, as events. After a retry or a long wait they start again from the first call. `done` comes once. */
  async *stream(workspace: string, batch: Batch): AsyncGenerator<RunEvent> {
    let data!: Schemas["CallsResponse"];
    for await (const options of this.#rounds(workspace, batch)) {
      for await (const event of this.#events(options)) {
        if (event.event === "done") data = event.data;
        else yield event;
      }
      if (!data.pending) break;
    }
    yield { event: "done", data };
  }

  /** Runs one tool as a new call, in a new turn unless one is given. */
  async call(
    workspace: string,
    name: string,
    args: unknown,
    options: Partial<Omit<Batch, "calls" | "text" | "format">> = {},
  ): Promise<CallResult> {
    const calls = [{ id: crypto.randomUUID(), name, arguments: args }];
    const { results } = await this.run(workspace, {
      ...options,
      turn_id: options.turn_id ?? crypto.randomUUID(),
      calls,
    });
    return results[0] as CallResult;
  }

  /** Newest first. */
  listApprovals({ signal, ...query }: Query<"GET /v1/approvals"> & Abortable = {}): AsyncGenerator<Approval> {
    return this.items("GET /v1/approvals", { query, signal });
  }

  getApproval(approval_id: string, { signal }: Abortable = {}): Promise<Approval> {
    return this.request("GET /v1/approvals/{approval_id}", { params: { approval_id }, signal });
  }

  approve(id: string, reason?: string, { signal }: Abortable = {}): Promise<Approval> {
    return this.#decide(id, { decision: "approve", reason }, signal);
  }

  /** The model reads the reason. */
  deny(id: string, reason?: string, { signal }: Abortable = {}): Promise<Approval> {
    return this.#decide(id, { decision: "deny", reason }, signal);
  }

  listFiles(
    workspace: string,
    options: Attribution & Query<typeof LIST_FILES> = {},
  ): AsyncGenerator<Schemas["FileInfo"]> {
    const { prefix, at, cursor, limit = 1000 } = options;
    return this.items(LIST_FILES, {
      params: { workspace },
      query: { prefix, at, cursor, limit },
      ...transfer(options),
    });
  }

  getFile(workspace: string, path: string, options: DownloadOptions = {}): Promise<Download<Uint8Array<ArrayBuffer>>> {
    return this.#download(workspace, path, options, async (response) => new Uint8Array(await response.arrayBuffer()));
  }

  /** Reading the stream throws `Unreachable` if the connection is cut. */
  streamFile(
    workspace: string,
    path: string,
    options: DownloadOptions = {},
  ): Promise<Download<ReadableStream<Uint8Array>>> {
    return this.#download(workspace, path, options, async (response) => response.body);
  }

  putFile(
    workspace: string,
    path: string,
    content: Content,
    options: FileOptions & { content_type?: string } = {},
  ): Promise<Schemas["FileInfo"]> {
    const request = { params: { workspace, path }, content, ...transfer(options) };
    return this.request("PUT /v1/workspaces/{workspace}/files/{path}", request);
  }

  deleteFile(workspace: string, path: string, options: FileOptions = {}): Promise<void> {
    const request = { params: { workspace, path }, ...transfer(options) };
    return this.request("DELETE /v1/workspaces/{workspace}/files/{path}", request);
  }

  /** The requests for one batch: the first, and more for as long as there is time to wait for a decision. */
  async *#rounds(workspace: string, { signal, ...body }: Batch): AsyncGenerator<Options> {
    const now = () => performance.now() / 1000;
    const deadline = now() + (body.wait_seconds ?? this.#waitSeconds);
    const longest = Math.min(LONGEST_POLL_SECONDS, this.#connection.timeoutSeconds / 2);
    for (;;) {
      const began = now();
      const wait_seconds = Math.max(0, Math.min(deadline - began, longest));
      yield { params: { workspace }, body: { ...body, wait_seconds }, signal };
      if (!(now() < deadline)) return;
      await sleep(Math.min(began + SHORTEST_POLL_SECONDS, deadline) - now(), signal);
    }
  }

  async *#events(options: Options): AsyncGenerator<RunEvent> {
    const attempts = this.#connection.attempts(CALLS, { ...options, headers: { Accept: "text/event-stream" } });
    for (;;) {
      try {
        return yield* readEvents(await this.#connection.attempt(attempts));
      } catch (error) {
        await attempts.pauseAfter(error);
      }
    }
  }

  #decide(approval_id: string, body: Schemas["Decision"], signal: AbortSignal | undefined): Promise<Approval> {
    return this.request("POST /v1/approvals/{approval_id}", { params: { approval_id }, body, signal });
  }

  #download<T>(
    workspace: string,
    path: string,
    options: DownloadOptions,
    read: (response: Response) => Promise<T | null>,
  ): Promise<Download<T>> {
    const query = { version: options.version, at: options.at };
    return this.#connection.send(
      GET_FILE,
      { params: { workspace, path }, query, ...transfer(options) },
      async (response) => ({
        content: response.status === 304 ? null : await read(response),
        content_type: response.headers.get("content-type"),
        content_range: response.headers.get("content-range"),
        etag: response.headers.get("etag") ?? "",
      }),
    );
  }
}

function transfer(options: DownloadOptions & { content_type?: string }): Pick<Options, "headers" | "signal"> {
  const headers = {
    "Toolkeep-Session-Id": options.session_id,
    "Toolkeep-Turn-Id": options.turn_id,
    "Content-Type": options.content_type,
    "If-Match": options.if_match,
    "If-None-Match": options.if_none_match,
    "If-Range": options.if_range,
    Range: options.range,
  };
  return { headers, signal: options.signal };
}
