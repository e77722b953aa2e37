/** A middleware that sees each reply of the model before the SDK acts on its tool calls. */

import type { LanguageModelMiddleware } from "ai";
import { callNamer, type Ids, type Prompt, turnId } from "./ids.ts";

type WrapStream = NonNullable<LanguageModelMiddleware["wrapStream"]>;
type Params = Parameters<WrapStream>[0]["params"];
type StreamPart = Awaited<ReturnType<WrapStream>>["stream"] extends ReadableStream<infer Part> ? Part : never;
type ToolCall = Extract<StreamPart, { type: "tool-call" }>;

export interface SeenCall {
  ids: Ids;
  /** False if the reply was cut off, filtered or broken. */
  replyIsWhole: boolean;
  signal: AbortSignal | undefined;
}

interface Watcher {
  runId: string | undefined;
  isOurs(toolName: string): boolean;
  beforeReply(prompt: Prompt, signal: AbortSignal | undefined): Promise<void>;
  onCall(toolCallId: string, call: SeenCall): void;
}

const WHOLE = ["stop", "tool-calls"];

export function watchReplies(watcher: Watcher): LanguageModelMiddleware {
  const isOurs = (part: { type: string }): part is ToolCall =>
    part.type === "tool-call" && !(part as ToolCall).providerExecuted && watcher.isOurs((part as ToolCall).toolName);

  /** Returns the function that adds IDs to the calls of the coming reply. */
  async function begin({ prompt, abortSignal: signal }: Params) {
    await watcher.beforeReply(prompt, signal);
    const turn_id = await turnId(prompt, watcher.runId);
    const callId = callNamer();
    return async <Part extends { type: string }>(parts: Part[], replyIsWhole: boolean): Promise<Part[]> => {
      const named = [...parts];
      for (const [index, part] of parts.entries()) {
        if (!isOurs(part)) continue;
        const ids = { turn_id, call_id: await callId(part.toolName, part.input) };
        watcher.onCall(part.toolCallId, { ids, replyIsWhole, signal });
        named[index] = { ...part, providerMetadata: { ...part.providerMetadata, toolkeep: ids } };
      }
      return named;
    };
  }

  return {
    async wrapGenerate({ params, doGenerate }) {
      const withIds = await begin(params);
      const reply = await doGenerate();
      return { ...reply, content: await withIds(reply.content, WHOLE.includes(reply.finishReason.unified)) };
    },

    // The SDK asks about approval as soon as it sees a call, so calls are kept back until the reply has ended.
    async wrapStream({ params, doStream }) {
      const withIds = await begin(params);
      const reply = await doStream();
      const kept: StreamPart[] = [];
      let broken = false;
      const release = async (output: TransformStreamDefaultController<StreamPart>, whole: boolean) => {
        for (const part of await withIds(kept.splice(0), whole)) output.enqueue(part);
      };
      const keepBack = new TransformStream<StreamPart, StreamPart>({
        async transform(part, output) {
          broken ||= part.type === "error";
          if (part.type === "finish" || part.type === "error") {
            await release(output, !broken && part.type === "finish" && WHOLE.includes(part.finishReason.unified));
            output.enqueue(part);
          } else if (isOurs(part) || (kept.length && !part.type.startsWith("tool-input-"))) kept.push(part);
          else output.enqueue(part);
        },
        flush: (output) => release(output, false),
      });
      return { ...reply, stream: reply.stream.pipeThrough(keepBack) };
    },
  };
}
