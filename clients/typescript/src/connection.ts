/** Sends requests with `fetch`, and turns whatever goes wrong into one of the client's errors. */

import { ApiError, ToolkeepError, Unreachable } from "./errors.ts";
import { type Options, type Prepared, prepare } from "./requests.ts";
import { Attempts, neverConnected } from "./retries.ts";

export interface ConnectionOptions {
  /** Defaults to TOOLKEEP_URL, and then to http://127.0.0.1:8080. */
  url?: string | undefined;
  /** A key, a token or the admin token. Defaults to TOOLKEEP_TOKEN. */
  token?: string | undefined;
  /** The tenant that the admin token acts for. Defaults to TOOLKEEP_TENANT. */
  tenant?: string | undefined;
  /** 5 by default. */
  retries?: number;
  /** How long the service may be silent, 330 by default. Node's own `fetch` gives up after 300. */
  timeoutSeconds?: number;
  fetch?: typeof fetch;
}

const DEFAULT_URL = "http://127.0.0.1:8080";
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Connection {
  readonly timeoutSeconds: number;
  readonly #url: string;
  readonly #headers: Options["headers"];
  readonly #retries: number;
  readonly #fetch: typeof fetch | undefined;

  constructor(options: ConnectionOptions) {
    const environment = globalThis.process?.env ?? {};
    const token = (options.token ?? environment.TOOLKEEP_TOKEN ?? "").trim();
    if (!/^[ -~]+$/.test(token))
      throw new ToolkeepError("Give a key or the admin token, or set TOOLKEEP_TOKEN to one.");
    const url = options.url || environment.TOOLKEEP_URL || DEFAULT_URL;
    if (!(/^https?:\/\/[^@?#]+$/i.test(url) && URL.canParse(url))) {
      throw new ToolkeepError(`The service's URL must be like ${DEFAULT_URL}, with no password or query.`);
    }
    this.#url = url.replace(/\/+$/, "");
    const tenant = options.tenant || environment.TOOLKEEP_TENANT || undefined;
    this.#headers = { Authorization: `Bearer ${token}`, "Toolkeep-Tenant": tenant };
    this.#retries = options.retries ?? 5;
    this.timeoutSeconds = options.timeoutSeconds ?? 330;
    this.#fetch = options.fetch;
  }

  attempts(route: string, options: Options): Attempts {
    return new Attempts(prepare(route, options, this.#headers), this.#retries);
  }

  /** Sends the request until `read` has got through an answer. */
  async send<T>(route: string, options: Options, read: (response: Response) => T | Promise<T>): Promise<T> {
    const attempts = this.attempts(route, options);
    for (;;) {
      try {
        return await read(await this.attempt(attempts));
      } catch (error) {
        await attempts.pauseAfter(error);
      }
    }
  }

  /** Sends the request once. Reading the body of the answer can throw `Unreachable` too. */
  async attempt(attempts: Attempts): Promise<Response> {
    const response = await this.#exchange(attempts.request);
    if (response.ok || response.status === 304) return response;
    attempts.retryAfter = response.headers.get("retry-after");
    const error = await refusalOf(response);
    if (attempts.mayHaveRun && attempts.request.method === "DELETE" && error.status === 404) {
      return new Response(null, { status: 204 });
    }
    throw error;
  }

  async #exchange(request: Prepared): Promise<Response> {
    const silence = new AbortController();
    const watched = async <T>(work: () => Promise<T>, seconds = this.timeoutSeconds): Promise<T> => {
      const giveUp = () => silence.abort(new Error(`silent for ${seconds} s`));
      const timer = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER_MS));
      try {
        return await work();
      } catch (error) {
        request.signal?.throwIfAborted();
        throw this.#unreachable(request, error);
      } finally {
        clearTimeout(timer);
      }
    };
    const init = {
      method: request.method,
      headers: request.headers,
      body: request.body,
      duplex: "half",
      // Unless redirects are errors, Node keeps a copy of the whole upload in memory.
      redirect: request.isUpload && globalThis.process?.versions?.undici ? "error" : "manual",
      signal: AbortSignal.any(request.signal ? [request.signal, silence.signal] : [silence.signal]),
    } as RequestInit;
    // fetch does not report an upload's progress, so a long one cannot be told from silence.
    const seconds = request.isUpload ? Infinity : this.timeoutSeconds;
    const response = await watched(() => (this.#fetch ?? fetch)(this.#url + request.target, init), seconds);
    const reader = response.body?.getReader();
    if (!reader || [204, 304].includes(response.status)) return new Response(null, response);
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await watched(() => reader.read());
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, response);
  }

  #unreachable(request: Prepared, cause: unknown): Unreachable {
    const inner = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    const reason = inner instanceof Error ? inner.message || inner.name : String(inner);
    const isCertain = (request.repeatable && !request.isStream) || neverConnected(cause);
    const doubt = isCertain ? "" : " The change may have been made.";
    return new Unreachable(`No answer from ${this.#url}: ${reason}.${doubt}`, { cause });
  }
}

export async function readJson<T>(response: Response): Promise<T> {
  if (!response.body) return undefined as T;
  const text = await response.text();
  try {
    return JSON.parse(text);
  } catch {
    throw notToolkeep(response);
  }
}

export function notToolkeep({ status }: Response): ApiError {
  return new ApiError({ status, code: "not_toolkeep", detail: "The server did not answer as Toolkeep does." });
}

async function refusalOf(response: Response): Promise<ApiError> {
  const { status, headers } = response;
  const problem = await response.json().catch(() => null);
  if (typeof problem?.code === "string" && typeof problem.detail === "string") {
    return new ApiError({ ...problem, status });
  }
  // It comes from a proxy, or answers HEAD and so has no body.
  const detail = `The server answered ${status}.`;
  return new ApiError({ status, code: "http_error", detail, request_id: headers.get("x-request-id") ?? undefined });
}
