/** Checks the Standard Webhooks signature of an event that Toolkeep has posted. */

import { InvalidSignature, ToolkeepError } from "./errors.ts";
import type { Approval } from "./types.ts";

type Origin = Record<"workspace" | "key_id" | "subject" | "session_id" | "turn_id" | "call_id" | "tool", string | null>;

interface EventData {
  "approval.pending": Origin & { approval_id: string; expires_at: string };
  "approval.decided": Origin & {
    approval_id: string;
    status: Exclude<Approval["status"], "pending">;
    decided_by: string | null;
    decided_by_subject: string | null;
  };
  "files.changed": Origin & { audit_id: string; paths: string[]; deleted: string[]; paths_total: number };
  "call.refused": Origin & { audit_id: string; kind: string; code: string; parent_id?: string | null };
  "webhook.test": { webhook_id: string };
}

export type WebhookEvent = {
  [Type in keyof EventData]: { id: string; type: Type; time: string; tenant: string; data: EventData[Type] };
}[keyof EventData];

const TOLERANCE_SECONDS = 300;

/** Returns the event, or throws `InvalidSignature`. `body` must be exactly what arrived, not JSON that was parsed. */
export async function verifyWebhook(
  secret: string,
  body: string | Uint8Array | ArrayBuffer,
  headers: Headers | Record<string, string | string[] | undefined>,
): Promise<WebhookEvent> {
  const keyBytes = fromBase64(secret.trim().replace(/^whsec_/, ""));
  if (!keyBytes.length) throw new ToolkeepError("A webhook's secret is whsec_ followed by base64.");
  const key = await crypto.subtle.importKey("raw", keyBytes, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);

  const entries = typeof headers.entries === "function" ? [...headers.entries()] : Object.entries(headers);
  const header = (name: string) => String(entries.find(([each]) => each.toLowerCase() === name)?.[1] ?? "");
  const timestamp = header("webhook-timestamp");
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) {
    throw new InvalidSignature("The webhook-timestamp header is missing, or more than five minutes from now.");
  }
  const content = new Blob([body as BlobPart]);
  const signed = await new Blob([`${header("webhook-id")}.${timestamp}.`, content]).arrayBuffer();
  for (const signature of header("webhook-signature").split(" ")) {
    if (
      signature.startsWith("v1,") &&
      (await crypto.subtle.verify("HMAC", key, fromBase64(signature.slice(3)), signed))
    ) {
      return JSON.parse(await content.text());
    }
  }
  throw new InvalidSignature("The request was not signed with this secret.");
}

/** Empty if the text is not base64. */
function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}
