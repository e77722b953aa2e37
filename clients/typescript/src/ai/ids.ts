/**
 * Gives each reply of the model a turn ID, and each of its calls a call ID.
 *
 * The SDK saves nothing between a reply and its calls, so a run that is resumed asks the model again. The new reply
 * has new wording and new IDs from the provider. Neither goes into these IDs, so a call that it repeats is replayed.
 */

import type { LanguageModelMiddleware } from "ai";

export type Prompt = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"]["prompt"];

/** Kept in a tool call's provider metadata under `toolkeep`, which the SDK saves with the messages. */
export type Ids = { turn_id: string; call_id: string };

export function savedIds(call: { providerOptions?: Record<string, Record<string, unknown>> }): Ids | undefined {
  const { turn_id, call_id } = call.providerOptions?.toolkeep ?? {};
  return typeof turn_id === "string" && typeof call_id === "string" ? { turn_id, call_id } : undefined;
}

/**
 * Goes by the conversation up to the user's last message, and by the calls made since.
 * The earlier calls' own turn IDs keep turns apart when the host cuts old messages.
 */
export function turnId(prompt: Prompt, runId: string | undefined): Promise<string> {
  const askedAt = prompt.findLastIndex(({ role }) => role === "user");
  const facts = prompt.flatMap((message, index) => {
    if (message.role !== "user" && message.role !== "assistant") return [];
    return message.content.flatMap((part): unknown[] => {
      if (part.type === "tool-call") return [[part.toolName, part.input, savedIds(part)?.turn_id]];
      if (index > askedAt) return [];
      return part.type === "text" ? [part.text] : part.type === "file" ? [part.data] : [];
    });
  });
  return stableId([runId, facts]);
}

/** For one reply. A call is named by its tool and arguments, and numbered in case the reply makes it twice. */
export function callNamer(): (name: string, json: string) => Promise<string> {
  const counts = new Map<string, number>();
  return async (name, json) => {
    const id = await stableId([name, parsed(json)]);
    counts.set(id, (counts.get(id) ?? 0) + 1);
    return `${id.slice(0, 16)}-${counts.get(id)}`;
  };
}

/** The same text for equal values, whatever the order of their keys, and whether bytes are given as base64 or not. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, each) {
    const original = this[key]; // `each` has been through toJSON, which turns a Buffer into a list of numbers.
    if (original instanceof Uint8Array) return btoa(Array.from(original, (byte) => String.fromCharCode(byte)).join(""));
    if (typeof each !== "object" || each === null || Array.isArray(each)) return each;
    return Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

async function stableId(facts: unknown): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(canonical(facts)));
  return Array.from(new Uint8Array(digest, 0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
