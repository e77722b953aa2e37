/**
 * Passes a person's answer in the SDK on to Toolkeep.
 *
 * That answer is only a wish. The service's rule stands, so it takes a reviewer's key to turn it into a decision.
 */

import type { ModelMessage, ToolApprovalRequest, ToolCallPart } from "ai";
import type { Toolkeep } from "../client.ts";
import { ApiError } from "../errors.ts";
import type { Approval } from "../types.ts";
import { canonical, type Prompt, parsed, savedIds } from "./ids.ts";

type Call = Pick<ToolCallPart, "toolName" | "input" | "providerOptions">;

export interface Approved {
  call: Call;
  request: ToolApprovalRequest;
  reason: string | undefined;
}

const LONGEST_REASON = 2000;

export function requestReason(approvalId: string): string {
  return `Toolkeep holds this call as approval ${approvalId}.`;
}

/** Toolkeep's own ID for one of the SDK's approval requests. `getApproval` takes it, and gives the diff. */
export function approvalIdOf(request: { reason?: string | undefined }): string | undefined {
  return request.reason?.match(/^Toolkeep holds this call as approval ([\da-f-]{36})\.$/)?.[1];
}

/** Finds the call if the messages end with a yes to it that the SDK has yet to act on. */
export function approvedCall(messages: ModelMessage[], toolCallId: string): Approved | undefined {
  const last = messages.at(-1);
  if (last?.role !== "tool") return undefined;
  if (last.content.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId)) return undefined;
  const said = messages.flatMap(({ role, content }) => (role === "assistant" && Array.isArray(content) ? content : []));
  const call = said.filter((part) => part.type === "tool-call").findLast((part) => part.toolCallId === toolCallId);
  const requests = said.filter((part) => part.type === "tool-approval-request");
  const request = requests.findLast((part) => part.toolCallId === toolCallId);
  const responses = last.content.filter((part) => part.type === "tool-approval-response");
  const response = responses.find((part) => part.approvalId === request?.approvalId);
  return call && request && response?.approved ? { call, request, reason: response.reason } : undefined;
}

/**
 * 0 if the approval is not this call's. Its own IDs count most, and then its arguments: a call that repeats one which
 * is still held gets no approval of its own, and shares the earlier call's.
 */
function likeness(call: Call, approval: Approval): number {
  const input = asObject(call.input);
  // The approval of a `call_tool` is that of the call inside it.
  const isWrapped = call.toolName === "call_tool" && approval.tool !== call.toolName;
  if (approval.tool !== (isWrapped ? input?.name : call.toolName)) return 0;
  const ids = savedIds(call);
  const isOwn = approval.turn_id === ids?.turn_id && approval.call_id === ids?.call_id;
  const sent = isWrapped ? (input?.arguments ?? {}) : call.input;
  const [given, shown] = [asObject(sent), asObject(approval.arguments)];
  const isEqual = canonical(approval.arguments) === canonical(given ?? sent);
  // An approval also shows the workspace's defaults, for arguments that were left out or null.
  const isWithin =
    given &&
    shown &&
    Object.entries(given).every(([name, value]) => value === null || canonical(shown[name]) === canonical(value));
  return (isOwn ? 3 : 0) + (isEqual ? 2 : isWithin ? 1 : 0);
}

function asObject(value: unknown): Record<string, unknown> | undefined {
  const read = typeof value === "string" ? parsed(value) : value;
  return typeof read === "object" && read !== null ? (read as Record<string, unknown>) : undefined;
}

export class Reviewer {
  readonly #client: Toolkeep;
  readonly #where: { workspace: string; session_id: string };

  constructor(client: Toolkeep, workspace: string, session_id: string) {
    this.#client = client;
    this.#where = { workspace, session_id };
  }

  /** Approves only what the person was shown, and not a later approval that has superseded it. */
  async passOnYes({ call, request, reason }: Approved, signal: AbortSignal | undefined): Promise<void> {
    // The messages may come from a browser, so the ID counts only if it belongs to this session and this call.
    const approval = (await this.#pendingFor(call, signal)).find(({ id }) => id === approvalIdOf(request));
    if (approval) await this.#decide("approve", approval, reason, signal);
  }

  /** The SDK calls no tool after a no, so it is found in the prompt that tells the model. */
  async passOnNoes(prompt: Prompt, signal: AbortSignal | undefined): Promise<void> {
    const replyAt = prompt.findLastIndex(({ role }) => role === "assistant");
    const reply = prompt[replyAt];
    if (reply?.role !== "assistant") return;
    const calls = reply.content.filter((part) => part.type === "tool-call").filter(savedIds);
    for (const part of prompt.slice(replyAt).flatMap((message) => (message.role === "tool" ? message.content : []))) {
      if (part.type !== "tool-result" || part.output.type !== "execution-denied") continue;
      const call = calls.find(({ toolCallId }) => toolCallId === part.toolCallId);
      if (!call) continue;
      const [approval, next] = await this.#pendingFor(call, signal);
      if (!approval || (next && likeness(call, next) === likeness(call, approval))) continue; // Either could be meant.
      await this.#decide("deny", approval, part.output.reason, signal);
    }
  }

  /** The approvals that may be this call's, the likeliest first. */
  async #pendingFor(call: Call, signal: AbortSignal | undefined): Promise<Approval[]> {
    const found = [];
    for await (const approval of this.#client.listApprovals({ ...this.#where, status: "pending", signal })) {
      if (likeness(call, approval)) found.push(approval);
    }
    return found.sort((a, b) => likeness(call, b) - likeness(call, a));
  }

  async #decide(
    verb: "approve" | "deny",
    { id }: Approval,
    reason: string | undefined,
    signal: AbortSignal | undefined,
  ) {
    try {
      await this.#client[verb](id, reason ? [...reason].slice(0, LONGEST_REASON).join("") : undefined, { signal });
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "already_decided")) throw error;
    }
  }
}
