/** A scripted model, and one way to drive both of the SDK's functions. */

import { generateText, isStepCount, type ModelMessage, streamText } from "ai";
import type { AgentOptions, AgentSettings } from "toolkeep-client/ai";

type Model = Extract<AgentOptions["model"], { specificationVersion: "v4" }>;
type Reply = Awaited<ReturnType<Model["doGenerate"]>>;
type Prompt = Parameters<Model["doGenerate"]>[0]["prompt"];
export type Call = [name: string, input: object];
export type Mode = "generateText" | "streamText";

export const append = (path = "log"): Call => ["bash", { command: `echo x >> ${path}` }];
export const ask = (): ModelMessage[] => [{ role: "user", content: "Go." }];

/** Makes one list of calls in each reply, and then says "Done.". Every reply starts with `call_0`, unless `fresh`. */
export function scripted(
  replies: Call[][],
  { fresh = false, finish = "tool-calls" as Reply["finishReason"]["unified"] } = {},
) {
  const prompts: Prompt[] = [];
  const reply = (prompt: Prompt) => {
    const calls = replies[prompts.push(prompt) - 1] ?? [];
    return {
      text: calls.length ? `Working${fresh ? crypto.randomUUID() : ""}.` : "Done.",
      calls: calls.map(([toolName, input], n) => {
        const toolCallId = fresh ? crypto.randomUUID() : `call_${n}`;
        return { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) } as const;
      }),
      finishReason: { unified: calls.length ? finish : "stop", raw: undefined } as const,
      usage: {
        inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 1, text: 1, reasoning: 0 },
      },
    };
  };
  const model: Model = {
    specificationVersion: "v4",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    async doGenerate({ prompt }) {
      const { text, calls, ...end } = reply(prompt);
      return { content: [{ type: "text", text }, ...calls], warnings: [], ...end };
    },
    async doStream({ prompt }) {
      const { text, calls, ...end } = reply(prompt);
      const stream = new ReadableStream({
        start(output) {
          const words = [
            { type: "text-start", id: "t" },
            { type: "text-delta", id: "t", delta: text },
            { type: "text-end", id: "t" },
          ];
          for (const part of [...words, ...calls, { type: "finish", ...end }]) output.enqueue(part);
          output.close();
        },
      });
      return { stream };
    },
  };
  /** The tool results in the latest prompt. */
  const told = () =>
    (prompts.at(-1) ?? [])
      .flatMap((message) => (message.role === "tool" ? message.content : []))
      .flatMap((part) => (part.type === "tool-result" ? [part.output] : []));
  return { model, prompts, told };
}

type More = Pick<Parameters<typeof generateText>[0], "prepareStep" | "onStepEnd" | "abortSignal" | "stopWhen">;

/** Gives the whole conversation as a host would have stored it, the tools' outputs, and the requests for approval. */
export async function run(mode: Mode, agent: AgentSettings, messages: ModelMessage[], more: More = {}) {
  const settings = { ...agent, messages, stopWhen: isStepCount(10), ...more };
  const errors: unknown[] = [];
  const result =
    mode === "generateText"
      ? await generateText(settings)
      : streamText({ ...settings, onError: ({ error }) => void errors.push(error) });
  if ("consumeStream" in result) await result.consumeStream({ onError: (error) => errors.push(error) });
  if (errors.length) throw errors[0];
  const content = (await result.steps).flatMap((step) => step.content);
  return {
    messages: JSON.parse(JSON.stringify([...messages, ...(await result.responseMessages)])) as ModelMessage[],
    outputs: content.flatMap((part) => (part.type === "tool-result" ? [part.output] : [])),
    requests: content.filter((part) => part.type === "tool-approval-request"),
  };
}
