import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import {
  convertToModelMessages,
  isStepCount,
  type ModelMessage,
  readUIMessageStream,
  streamText,
  type UIMessage,
} from "ai";
import { type AgentOptions, approvalIdOf, type ToolOutput, toolsAskedToStop, withToolkeep } from "toolkeep-client/ai";
import { append, ask, type Call, run, scripted } from "./scripted.ts";
import { all, answer, behindProxy, eventually, HOLD_PROD, PNG, params, pass, space } from "./support.ts";

const policy = { ...HOLD_PROD, extra_tools: ["bash"] };
const deploy: Call = ["write_file", { path: "prod/a", content: "x" }];
type Space = Awaited<ReturnType<typeof space>>;

async function agentFor(
  { keep }: Pick<Space, "keep">,
  script: ReturnType<typeof scripted>,
  options: Partial<AgentOptions> = {},
) {
  return withToolkeep(keep, "main", { model: script.model, sessionId: "s", ...options });
}

function answered(held: Awaited<ReturnType<typeof run>>, approved: boolean, reason?: string): ModelMessage[] {
  const content = held.requests.map(
    ({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved, reason }) as const,
  );
  return [...held.messages, { role: "tool", content }];
}

async function statuses({ reviewer }: Space) {
  return (await all(reviewer.listApprovals())).map(({ status }) => status);
}

for (const mode of ["generateText", "streamText"] as const) {
  /** A run that has stopped at a held call. */
  async function hold(call = deploy) {
    const ws = await space(policy);
    const held = await run(mode, await agentFor(ws, scripted([[call]]), { reviewer: ws.reviewer }), ask());
    assert.deepEqual([held.requests.length, await ws.files(), await statuses(ws)], [1, {}, ["pending"]]);
    return { ws, held, id: approvalIdOf(held.requests[0] ?? {}) ?? "" };
  }

  async function host(settings: object): Promise<ToolOutput[]> {
    const command = [`${import.meta.dirname}/host.ts`, JSON.stringify({ mode, ...settings })];
    return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
  }

  describe(mode, { concurrency: 2 }, () => {
    test("pictures reach the model as pictures, and errors as results", async () => {
      const ws = await space();
      await ws.admin.putFile("main", "a.png", Buffer.from(PNG, "base64"));
      const script = scripted([
        [
          ["read_file", { path: "a.png" }],
          ["read_file", { path: "b" }],
          ["read_file", { colour: 1 }],
        ],
      ]);
      await run(mode, await agentFor(ws, script), ask());
      const [picture, ...errors] = script.told();
      assert.partialDeepStrictEqual(picture, {
        type: "content",
        value: [{ type: "file", mediaType: "image/png", data: { data: PNG } }],
      });
      assert.deepEqual(
        errors.map((each) => each.type === "error-text" && each.value.match(/\((\w+)\)/)?.[1]),
        ["file_not_found", "invalid_arguments"],
      );
    });

    test("the same call runs again within a reply, in a later reply and after the user's next message", async () => {
      const ws = await space(policy);
      const agent = await agentFor(ws, scripted([[append(), append()], [append()], [], [append()]]), {
        labels: { team: "a" },
      });
      const first = await run(mode, agent, ask());
      await run(mode, agent, [...first.messages, ...ask()]);
      assert.deepEqual(await ws.files(), { log: "x\n".repeat(4) });
      const rows = await all(ws.admin.items("GET /v1/audit", { query: { session_id: "s" } }));
      assert.deepEqual(
        [rows.length, new Set(rows.map((row) => row.turn_id)).size, rows[0]?.labels],
        [4, 3, { team: "a" }],
      );
    });

    test("turns stay apart when the host keeps only the latest messages", async () => {
      const ws = await space(policy);
      const agent = await agentFor(ws, scripted([[append()], [append()], [append()], [append()]]));
      await run(mode, agent, ask(), { prepareStep: ({ messages }) => ({ messages: messages.slice(-2) }) });
      assert.deepEqual(await ws.files(), { log: "x\n".repeat(4) });
    });

    test("turns stay apart when the host keeps only the latest words", async () => {
      const ws = await space(policy);
      for (const content of ["One line.", "Two lines."]) {
        await run(mode, await agentFor(ws, scripted([[append()]])), [{ role: "assistant", content }, ...ask()]);
      }
      assert.deepEqual(await ws.files(), { log: "x\nx\n" });
    });

    test("a run that is retried from its start is replayed, unless it has another runId", async () => {
      const ws = await space(policy);
      for (const [runId, lines] of [
        [undefined, 2],
        [undefined, 2],
        ["again", 4],
      ] as const) {
        await run(mode, await agentFor(ws, scripted([[append()], [append()]], { fresh: true }), { runId }), ask());
        assert.deepEqual(await ws.files(), { log: "x\n".repeat(lines) });
      }
    });

    test("a run that is killed after a commit is resumed, and each turn can be undone", async () => {
      const ws = await space(policy);
      const settings = { token: ws.token, file: `${ws.tenant}.json` };
      writeFileSync(settings.file, JSON.stringify(ask()));
      const second = [append(), append("other")];
      await assert.rejects(host({ ...settings, replies: [[append()], second], dieAfter: 2 }), { signal: "SIGKILL" });
      assert.deepEqual(await ws.files(), { log: "x\nx\n" });
      const outputs = await host({ ...settings, replies: [second] });
      assert.deepEqual(
        outputs.map(({ replayed }) => replayed),
        [true, false],
      );
      assert.deepEqual(await ws.files(), { log: "x\nx\n", other: "x\n" });
      await ws.reviewer.request("POST /v1/workspaces/{workspace}/undo", {
        params,
        body: { session_id: "s", turn_id: outputs[0]?.turn_id },
      });
      assert.deepEqual(await ws.files(), { log: "x\n" });
    });

    test("nothing runs from a reply that was cut off or filtered", async () => {
      const ws = await space(policy);
      for (const finish of ["length", "content-filter"] as const) {
        const script = scripted([[append(), deploy]], { finish });
        await run(mode, await agentFor(ws, script), ask());
        assert.deepEqual([script.prompts.length, await ws.files(), await statuses(ws)], [1, {}, []]);
      }
    });

    test("a yes is passed on by a reviewer, and resuming twice runs the call once", async () => {
      const call: Call = ["bash", { command: "mkdir -p prod; echo x >> prod/log" }];
      const { ws, held, id } = await hold(call);
      for (const _ of ["resumed", "again"]) {
        const script = scripted([[append()]]);
        await run(mode, await agentFor(ws, script, { reviewer: ws.reviewer }), answered(held, true, "Fine."));
        assert.deepEqual(
          script.told().map(({ type }) => type),
          ["text", "text"],
        );
        assert.deepEqual(await ws.files(), { log: "x\n", "prod/log": "x\n" });
      }
      const { status, reason, turn_id } = await ws.reviewer.getApproval(id);
      assert.deepEqual([status, reason], ["approved", "Fine."]);
      await ws.reviewer.request("POST /v1/workspaces/{workspace}/undo", { params, body: { session_id: "s", turn_id } });
      assert.deepEqual(await ws.files(), { log: "x\n" });
    });

    test("a no reaches the model and the service", async () => {
      const { ws, held, id } = await hold();
      const script = scripted([]);
      await run(mode, await agentFor(ws, script, { reviewer: ws.reviewer }), answered(held, false, "Not today."));
      assert.partialDeepStrictEqual(script.told(), [{ type: "execution-denied", reason: "Not today." }]);
      assert.partialDeepStrictEqual(await ws.reviewer.getApproval(id), { status: "denied", reason: "Not today." });
      assert.deepEqual(await ws.files(), {});
    });

    for (const call of [
      ["call_tool", { name: "write_file", arguments: { path: "prod/a", content: "x" } }],
      ["call_tool", { name: "write_file", arguments: '{"path": "prod/a"}' }],
      ["write_file", { path: "prod/a", content: null }],
    ] satisfies Call[]) {
      test(`an answer reaches ${JSON.stringify(call)}, also when it repeats a held call`, async () => {
        const tool_preferences = { write_file: { arguments: { content: "x" } }, grep: { deferred: true } };
        for (const isRepeat of [false, true]) {
          for (const approved of [true, false]) {
            const ws = await space({ ...policy, tool_preferences });
            if (isRepeat) await run(mode, await agentFor(ws, scripted([[call]]), { runId: "earlier" }), ask());
            const held = await run(mode, await agentFor(ws, scripted([[call]])), ask());
            await run(mode, await agentFor(ws, scripted([]), { reviewer: ws.reviewer }), answered(held, approved));
            const expected = approved ? [["approved"], { "prod/a": "x" }] : [["denied"], {}];
            assert.deepEqual([await statuses(ws), await ws.files()], expected);
          }
        }
      });
    }

    test("without a reviewer, a yes runs nothing until it is approved elsewhere", async () => {
      const { ws, held, id } = await hold();
      const script = scripted([]);
      await run(mode, await agentFor(ws, script), answered(held, true));
      assert.match(JSON.stringify(script.told()), /error-text.*approval/);
      assert.deepEqual([await ws.files(), await statuses(ws)], [{}, ["pending"]]);
      await ws.reviewer.approve(id);
      await run(mode, await agentFor(ws, script), answered(held, true));
      assert.deepEqual(await ws.files(), { "prod/a": "x" });
    });

    test("a denial made elsewhere stands against a yes, and reaches the model", async () => {
      const { ws, held, id } = await hold();
      await ws.reviewer.deny(id, "Frozen.");
      const script = scripted([]);
      await run(mode, await agentFor(ws, script, { reviewer: ws.reviewer }), answered(held, true));
      assert.match(JSON.stringify(script.told()), /approval_denied.*Frozen/);
      assert.deepEqual(await ws.files(), {});
    });

    test("a yes does not carry over to a change that the person has not seen", async () => {
      const { ws, held } = await hold(["bash", { command: "mkdir -p prod; echo x >> prod/a" }]);
      await ws.admin.putFile("main", "prod/a", "theirs\n");
      for (const _ of ["resumed", "again"]) {
        await run(mode, await agentFor(ws, scripted([]), { reviewer: ws.reviewer }), answered(held, true));
        assert.deepEqual([await ws.files(), await statuses(ws)], [{ "prod/a": "theirs\n" }, ["pending", "superseded"]]);
      }
    });

    test("messages from another session decide nothing in it", async () => {
      const { ws, held } = await hold();
      await run(
        mode,
        await agentFor(ws, scripted([]), { reviewer: ws.reviewer, sessionId: "other" }),
        answered(held, true),
      );
      assert.deepEqual([await ws.files(), await statuses(ws)], [{}, ["pending", "pending"]]);
    });

    test("with waitSeconds, a run goes on after a decision made elsewhere", async () => {
      const ws = await space(policy);
      const running = run(mode, await agentFor(ws, scripted([[deploy]]), { waitSeconds: Infinity }), ask());
      await ws.reviewer.approve((await eventually(async () => (await all(ws.reviewer.listApprovals()))[0])).id);
      assert.deepEqual([(await running).requests, await ws.files()], [[], { "prod/a": "x" }]);
    });

    test("the host's own toolApproval can refuse a call, and cannot release a held one", async () => {
      const ws = await space(policy);
      const agent = await agentFor(ws, scripted([[append(), deploy]]), { reviewer: ws.reviewer });
      await run(
        mode,
        { ...agent, toolApproval: { bash: async () => "denied", write_file: async () => "approved" } },
        ask(),
      );
      assert.deepEqual([await ws.files(), await statuses(ws)], [{}, ["pending"]]);
    });

    test("a service that is down ends the run, so the model cannot try the call anew", async (t) => {
      const { ws, held } = await hold();
      for (const [messages, replies] of [
        [ask(), 1],
        [answered(held, true), 0],
      ] as const) {
        const script = scripted([[append()]]);
        const proxied = await behindProxy(t, { token: ws.token, retries: 0 }, pass, answer(503));
        await assert.rejects(run(mode, await agentFor(proxied, script), messages), { status: 503 });
        assert.equal(script.prompts.length, replies);
      }
    });

    test("the tools refuse a model other than the one that came with them", async () => {
      const ws = await space(policy);
      const script = scripted([[append()]]);
      await assert.rejects(
        run(mode, { ...(await agentFor(ws, script)), model: script.model }, ask()),
        /withToolkeep returned/,
      );
    });
  });
}

for (const approved of [true, false]) {
  test(`a chat's ${approved ? "yes" : "no"} survives the way through UI messages`, async () => {
    const ws = await space(policy);
    const agent = await agentFor(ws, scripted([[append()], [deploy]]), { reviewer: ws.reviewer });
    const stream = streamText({ ...agent, messages: ask(), stopWhen: isStepCount(5) }).toUIMessageStream();
    const reply: UIMessage = JSON.parse(JSON.stringify((await all(readUIMessageStream({ stream }))).at(-1)));
    const part = reply.parts.findLast((each) => each.type === "dynamic-tool");
    assert.equal(part?.state, "approval-requested");
    Object.assign(part, { state: "approval-responded", approval: { ...part.approval, approved } });
    const messages = [...ask(), ...(await convertToModelMessages([reply], { tools: agent.tools }))];
    await run("streamText", await agentFor(ws, scripted([[append()]]), { reviewer: ws.reviewer }), messages);
    assert.deepEqual(await statuses(ws), [approved ? "approved" : "denied"]);
    assert.deepEqual(await ws.files(), { log: "x\nx\n", ...(approved && { "prod/a": "x" }) });
  });
}

test("a run stops only if every call of the reply asks for that", () => {
  const stops = (...outputs: unknown[]) => {
    const calls = outputs.map((output) => ({ output })) as never[];
    return toolsAskedToStop({ steps: [{ toolCalls: calls, toolResults: calls }] });
  };
  assert.deepEqual([stops({ terminate: true }), stops({ terminate: true }, null), stops()], [true, false, false]);
});
