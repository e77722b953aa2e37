// An agent on Vercel's AI SDK. Needs `toolkeep-client`, `ai`, `@ai-sdk/anthropic`, ANTHROPIC_API_KEY and TOOLKEEP_TOKEN.
//
// node vercel_agent.ts "Find the TODOs and deal with one"

import { anthropic } from "@ai-sdk/anthropic";
import { generateText, isStepCount } from "ai";
import { Toolkeep } from "toolkeep-client";
import { toolsAskedToStop, withToolkeep } from "toolkeep-client/ai";

const model = anthropic(process.env.MODEL ?? "claude-sonnet-5-6");
// With `waitSeconds`, a held call waits for a decision in the console, so this program needs no code for approvals.
const agent = await withToolkeep(new Toolkeep(), "main", {
  model,
  sessionId: crypto.randomUUID(),
  waitSeconds: Infinity,
});
const prompt = process.argv.slice(2).join(" ");
const { text } = await generateText({ ...agent, prompt, stopWhen: [isStepCount(30), toolsAskedToStop] });

console.log(text);
