/**
 * Passes a person's answer in the SDK on to Toolkeep.
 *
 * That answer is only a wish. The service's rule stands, so it takes a reviewer's key to turn it into a decision.
 */

import type { ModelMessage, ToolApprovalRequest, ToolCallPart } from "ai";
import type { Toolkeep } from "../client.ts";
import { ApiError } from "../errors.ts";
import type { Approval } from "../types.ts";
import { canonical, type Prompt, savedIds } from "./ids.ts";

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
      const [approval] = call ? await this.#pendingFor(call, signal) : [];
      if (approval) await this.#decide("deny", approval, part.output.reason, signal);
    }
  }

  async #pendingFor(call: Call, signal: AbortSignal | undefined): Promise<Approval[]> {
    const ids = savedIds(call);
    const found = [];
    for await (const approval of this.#client.listApprovals({ ...this.#where, status: "pending", signal })) {
      const isOwn = approval.turn_id === ids?.turn_id && approval.call_id === ids?.call_id;
      // A call that repeats one which is still held gets no approval of its own. It shares the earlier call's.
      const isAlike = canonical(approval.arguments) === canonical(call.input);
      if (approval.tool === call.toolName && (isOwn || isAlike)) found.push(approval);
    }
    return found;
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
