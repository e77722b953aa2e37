/** Decides whether and when a request that failed is sent again. */

import { ApiError, Unreachable } from "./errors.ts";
import type { Prepared } from "./requests.ts";

const LONGEST_WAIT_SECONDS = 120;
const NO_CONNECTION = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export class Attempts {
  /** An earlier attempt was answered with 503, which the service may send after it has committed. */
  mayHaveRun = false;
  /** The `Retry-After` of the latest answer. */
  retryAfter: string | null = null;
  readonly request: Prepared;
  #left: number;
  #backoffSeconds = 0.5;

  constructor(request: Prepared, retries: number) {
    this.request = request;
    this.#left = request.isStream ? 0 : retries;
  }

  /** Waits until the next attempt is due. If there must be none, it throws the failure. */
  async pauseAfter(error: unknown): Promise<void> {
    this.request.signal?.throwIfAborted();
    const asked = secondsOf(this.retryAfter);
    if (!this.#invitesRetry(error) || this.#left <= 0 || asked > LONGEST_WAIT_SECONDS) throw error;
    this.mayHaveRun ||= error instanceof ApiError && error.status === 503;
    await sleep(Math.max(asked, this.#backoffSeconds * (0.5 + Math.random() / 2)), this.request.signal);
    this.#left -= 1;
    this.#backoffSeconds = Math.min(this.#backoffSeconds * 2, 8);
    this.retryAfter = null;
  }

  #invitesRetry(error: unknown): boolean {
    if (error instanceof Unreachable) return this.request.repeatable || neverConnected(error);
    if (!(error instanceof ApiError)) return false;
    // A 502 with a code of its own is Toolkeep's word on a provider, and not a lost answer.
    const lost = (error.status === 502 || error.status === 504) && error.code === "http_error";
    return error.status === 429 || error.status === 503 || (lost && this.request.repeatable);
  }
}

export function neverConnected(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code = "", syscall } = error as { code?: string; syscall?: string };
  return NO_CONNECTION.includes(code) || syscall === "connect" || neverConnected(error.cause);
}

function secondsOf(retryAfter: string | null): number {
  if (!retryAfter) return 0;
  return /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000 || 0;
}

export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const wake = () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    };
    const timer = setTimeout(wake, Math.max(0, seconds * 1000));
    signal?.addEventListener("abort", abort, { once: true });
  });
}
