/**
 * A workspace's tools for Vercel's AI SDK.
 *
 * The SDK wants to know whether a call needs approval before it executes the call, and Toolkeep finds that out by
 * running it. So a call is sent when the SDK asks about approval, and `execute` hands over the result.
 */

import { dynamicTool, jsonSchema, type ModelMessage, type ToolApprovalStatus, wrapLanguageModel } from "ai";
import type { Toolkeep } from "../client.ts";
import { ToolkeepError } from "../errors.ts";
import type { CallResult, Schemas } from "../types.ts";
import { approvedCall, Reviewer, requestReason } from "./approvals.ts";
import { type Ids, savedIds } from "./ids.ts";
import { modelOutput, type ToolOutput, toolOutput } from "./outputs.ts";
import { type SeenCall, watchReplies } from "./replies.ts";

export { approvalIdOf } from "./approvals.ts";
export { type ToolOutput, toolsAskedToStop } from "./outputs.ts";

export interface AgentOptions {
  model: Parameters<typeof wrapLanguageModel>[0]["model"];
  /** The conversation's ID, such as that of `useChat`. */
  sessionId: string;
  /** The same messages count as a retry, and their calls are replayed. Under another `runId` they run again. */
  runId?: string;
  /** A client with the `review` scope. Without one, held calls must be decided elsewhere, such as in the console. */
  reviewer?: Toolkeep;
  /** How long a held call waits for a decision made elsewhere, before it is reported as held. 0 by default. */
  waitSeconds?: number;
  labels?: Record<string, string>;
}

export interface AgentSettings {
  model: ReturnType<typeof wrapLanguageModel>;
  tools: Record<string, ReturnType<typeof dynamicTool>>;
  toolApproval: Record<string, (input: unknown, context: Context) => Promise<ToolApprovalStatus>>;
}

interface Context {
  toolCallId: string;
  messages: ModelMessage[];
  abortSignal?: AbortSignal;
}

/** Settings to spread into `generateText`, `streamText` or an agent. They serve one run at a time. */
export async function withToolkeep(keep: Toolkeep, workspace: string, options: AgentOptions): Promise<AgentSettings> {
  const definitions = await keep.tools(workspace);
  const session = new Session(keep, workspace, options);
  const byName = <T>(make: (definition: Schemas["ToolDefinition"]) => T) =>
    Object.fromEntries(definitions.map((definition) => [definition.name, make(definition)]));
  const tools = byName(({ name, description, parameters }) =>
    dynamicTool({
      description,
      inputSchema: jsonSchema(parameters), // The SDK checks nothing, so the service can mend the arguments.
      execute: (input, context) => session.execute(name, input, context),
      toModelOutput: ({ output }) => modelOutput(output as ToolOutput),
    }),
  );
  const toolApproval = byName(({ name }) => session.approvalStatus.bind(session, name));
  const middleware = session.middleware((name) => Object.hasOwn(tools, name));
  return { model: wrapLanguageModel({ model: options.model, middleware }), tools, toolApproval };
}

class Session {
  readonly #keep: Toolkeep;
  readonly #workspace: string;
  readonly #options: AgentOptions;
  readonly #reviewer: Reviewer | undefined;
  /** By the SDK's call ID. `step` is the array of messages that the SDK makes for each step. */
  readonly #seen = new Map<string, SeenCall & { step?: ModelMessage[] }>();
  /** Results that wait for `execute`, by the call's input object. */
  readonly #outputs = new WeakMap<object, ToolOutput>();
  /** The SDK executes calls side by side, and these are sent in the model's order. */
  #queue: Promise<unknown> = Promise.resolve();
  /** The SDK makes a result of whatever `execute` throws. This ends the run before the model can try the call anew. */
  #failure: unknown;

  constructor(keep: Toolkeep, workspace: string, options: AgentOptions) {
    this.#keep = keep;
    this.#workspace = workspace;
    this.#options = options;
    this.#reviewer = options.reviewer && new Reviewer(options.reviewer, workspace, options.sessionId);
  }

  middleware(isOurs: (name: string) => boolean) {
    return watchReplies({
      isOurs,
      runId: this.#options.runId,
      onCall: (toolCallId, call) => this.#seen.set(toolCallId, call),
      beforeReply: async (prompt, signal) => {
        const failure = this.#failure;
        this.#failure = undefined;
        if (failure) throw failure;
        await this.#reviewer?.passOnNoes(prompt, signal);
      },
    });
  }

  async approvalStatus(name: string, input: unknown, context: Context): Promise<ToolApprovalStatus> {
    if (approvedCall(context.messages, context.toolCallId)) return "approved";
    const { ids, replyIsWhole, signal } = this.#seenCall(context);
    if (!replyIsWhole) return "not-applicable";
    const output = await this.#send(name, input, ids, signal);
    if (output.status === "pending") return { type: "user-approval", reason: requestReason(output.approval_id ?? "") };
    this.#outputs.set(Object(input), output);
    return "not-applicable";
  }

  async execute(name: string, input: unknown, context: Context): Promise<ToolOutput> {
    const ready = this.#outputs.get(Object(input));
    if (ready) return ready;
    const output = this.#queue.then(async () => {
      const approved = approvedCall(context.messages, context.toolCallId);
      if (!approved) return this.#send(name, input, this.#seenCall(context).ids, context.abortSignal);
      await this.#reviewer?.passOnYes(approved, context.abortSignal);
      // If the host has dropped the call's metadata, the request's ID is as stable.
      const ids = savedIds(approved.call) ?? { turn_id: approved.request.approvalId, call_id: "approved" };
      return this.#send(name, input, ids, context.abortSignal);
    });
    this.#queue = output.catch((error) => {
      if (error instanceof ToolkeepError) this.#failure ??= error;
    });
    return output;
  }

  #seenCall({ toolCallId, messages }: Context): SeenCall {
    const seen = this.#seen.get(toolCallId);
    if (seen) seen.step ??= messages;
    if (seen?.step !== messages) {
      throw new ToolkeepError("Toolkeep's tools need the model that withToolkeep returned, and one run at a time.");
    }
    return seen;
  }

  async #send(name: string, input: unknown, ids: Ids, signal: AbortSignal | undefined): Promise<ToolOutput> {
    const { results } = await this.#keep.run(this.#workspace, {
      session_id: this.#options.sessionId,
      turn_id: ids.turn_id,
      calls: [{ id: ids.call_id, name, arguments: input }],
      render: "text",
      labels: this.#options.labels,
      wait_seconds: this.#options.waitSeconds ?? 0,
      signal,
    });
    return toolOutput(results[0] as CallResult, ids.turn_id);
  }
}
