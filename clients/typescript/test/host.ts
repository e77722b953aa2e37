/** A host that saves its messages after each step. It can die as soon as its nth call has committed. */

import { readFileSync, writeFileSync } from "node:fs";
import { Toolkeep } from "toolkeep-client";
import { withToolkeep } from "toolkeep-client/ai";
import { run, scripted } from "./scripted.ts";

const { mode, token, file, replies, dieAfter } = JSON.parse(process.argv[2] ?? "");
let calls = 0;
const keep = new Toolkeep({
  token,
  async fetch(url, init) {
    const response = await fetch(url, init);
    if (String(url).endsWith("/calls") && ++calls === dieAfter) process.kill(process.pid, "SIGKILL");
    return response;
  },
});
const saved = JSON.parse(readFileSync(file, "utf8"));
const agent = await withToolkeep(keep, "main", { model: scripted(replies, { fresh: true }).model, sessionId: "s" });
const { outputs } = await run(mode, agent, [...saved], {
  onStepEnd(step) {
    saved.push(...step.response.messages);
    writeFileSync(file, JSON.stringify(saved));
  },
});
console.log(JSON.stringify(outputs));
