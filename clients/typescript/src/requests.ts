/** Turns a route and its options into the parts of an HTTP request. */

import { ToolkeepError } from "./errors.ts";
import type { Abortable, Content } from "./types.ts";

export interface Options extends Abortable {
  params?: Record<string, unknown>;
  query?: Record<string, unknown>;
  headers?: Record<string, string | undefined>;
  body?: unknown;
  content?: Content;
}

export interface Prepared extends Abortable {
  method: string;
  /** The path and the query. */
  target: string;
  headers: Headers;
  body: Exclude<Content, string> | undefined;
  isUpload: boolean;
  /** The body is used up by the first attempt. */
  isStream: boolean;
  /** Sending it again after a lost answer does nothing twice, and cannot undo later work. */
  repeatable: boolean;
}

const ROOT = /^\/(?:\.?\/)*(?:workspace(?:\/+|$))?/;
const NEEDS_NO_KEY = /\/(calls|tokens)$/;
const MCP = /\/mcp(\/|$)/;
const utf8 = new TextEncoder();

export function prepare(route: string, options: Options, defaults: Options["headers"]): Prepared {
  const [method = "", template = ""] = route.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name) => encodeParam(name, String(options.params?.[name] ?? "")));
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(options.query ?? {})) {
    for (const value of [values].flat()) if (value != null) query.append(name, String(value));
  }

  const headers = new Headers();
  const repeatable = method === "GET" || method === "HEAD" || (method === "POST" && !MCP.test(template));
  if (method === "POST" && repeatable && !NEEDS_NO_KEY.test(template)) {
    headers.set("Idempotency-Key", crypto.randomUUID());
  }
  if (options.body !== undefined) headers.set("Content-Type", "application/json");
  for (const [name, value] of Object.entries({ ...defaults, ...options.headers })) {
    // fetch sends each character as one byte, and the service reads UTF-8.
    if (value !== undefined) headers.set(name, String.fromCharCode(...utf8.encode(value)));
  }

  const content = options.body === undefined ? options.content : JSON.stringify(options.body);
  // fetch would call any string text/plain. Without a type, the service goes by the file's name.
  const body = typeof content === "string" ? utf8.encode(content) : content;
  return {
    method,
    target: query.size ? `${path}?${query}` : path,
    headers,
    body,
    isUpload: options.content !== undefined,
    isStream: body !== undefined && (Symbol.asyncIterator in body || "getReader" in body),
    repeatable,
    signal: options.signal,
  };
}

/** fetch resolves `.` and `..` even when they are escaped, so as segments they would lead to another route. */
function encodeParam(name: string, value: string): string {
  const segments = name === "path" ? value.replace(ROOT, "").split("/") : [value];
  const hasDots = segments.some((segment) => segment === "." || segment === "..");
  if (segments.length === 1 && (hasDots || !segments[0])) {
    throw new ToolkeepError(`The ${name} cannot be ${JSON.stringify(value)}.`);
  }
  return segments.map(encodeURIComponent).join(hasDots ? "%2F" : "/");
}
