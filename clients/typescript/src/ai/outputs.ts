/** What a tool gives the SDK, and what the model is shown of that. */

import type { StepResult, ToolResultPart, ToolSet } from "ai";
import type { CallResult, Schemas } from "../types.ts";

/** The SDK may stream this to a browser, so it leaves out `metadata`, which is for the host alone. */
export type ToolOutput = Omit<CallResult, "metadata"> & { turn_id: string };

export function toolOutput({ metadata: _, ...result }: CallResult, turn_id: string): ToolOutput {
  return { ...result, turn_id };
}

export function modelOutput({ status, text, parts }: ToolOutput): ToolResultPart["output"] {
  const shown = parts?.filter(isShowable) ?? [];
  const unshown = parts?.filter((part) => !isShowable(part)) ?? [];
  const value = [text, ...unshown.map((part) => `[A part of type ${part.media_type} could not be shown.]`)].join("\n");
  if (status !== "ok") return { type: "error-text", value };
  if (!shown.length) return { type: "text", value };
  const files = shown.map(
    ({ data, media_type }) => ({ type: "file", mediaType: media_type, data: { type: "data", data } }) as const,
  );
  return { type: "content", value: [{ type: "text", text: value }, ...files] };
}

function isShowable(part: Schemas["Part"]): boolean {
  return part.type === "image" || part.media_type === "application/pdf";
}

/** For `stopWhen`: every call of the last reply has asked the host to end its loop. */
export function toolsAskedToStop<Tools extends ToolSet>({
  steps,
}: {
  steps: Pick<StepResult<Tools>, "toolCalls" | "toolResults">[];
}): boolean {
  const { toolCalls = [], toolResults = [] } = steps.at(-1) ?? {};
  const asking = toolResults.filter(({ output }) => (output as Partial<ToolOutput> | null)?.terminate === true);
  return asking.length > 0 && asking.length === toolCalls.length;
}
