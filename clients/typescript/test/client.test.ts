import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { ApiError, InvalidSignature, Toolkeep, ToolkeepError, verifyWebhook } from "toolkeep-client";
import { all, eventually, HOLD_PROD, listen, params, space } from "./support.ts";

const write = (path: string, content = "x") => ({ id: "c", name: "write_file", arguments: { path, content } });
const ids = { session_id: "s", turn_id: "t" };

test("a provider's reply is run, and a tool that fails is a result", async () => {
  const { keep, files } = await space();
  const tools = await keep.tools<{ name: string; input_schema: object }>("main", { format: "anthropic" });
  assert.ok(tools.find(({ name }) => name === "write_file")?.input_schema);
  const calls = [{ type: "tool_use", id: "u1", name: "write_file", input: { path: "a", content: "é" } }];
  const ran = await keep.run("main", { ...ids, format: "anthropic", calls });
  assert.equal(ran.messages?.[0]?.role, "user");
  assert.deepEqual(await files(), { a: "é" });
  assert.equal((await keep.call("main", "read_file", { path: "b" }, ids)).error?.kind, "not_found");
});

test("a refusal has its code, its request's ID and its conflicts", async () => {
  const { keep, admin } = await space();
  await keep.run("main", { ...ids, calls: [write("a")] });
  await admin.putFile("main", "a", "later");
  const error = await admin
    .request("POST /v1/workspaces/{workspace}/undo", { params, body: ids })
    .catch((error) => error);
  assert.ok(error instanceof ApiError && error instanceof ToolkeepError);
  assert.deepEqual([error.status, error.code, error.conflicts], [409, "undo_conflict", ["a"]]);
  assert.ok(error.requestId);
  await assert.rejects(all(keep.stream("nope", { ...ids, calls: [] })), { code: "workspace_not_found" });
});

test("bad settings are refused without showing the secret", () => {
  for (const options of [
    { token: "" },
    { token: "secret\nx" },
    { url: "localhost:1" },
    { url: "http://a:secret@127.0.0.1" },
  ]) {
    assert.throws(
      () => new Toolkeep(options),
      (error) => error instanceof ToolkeepError && !error.message.includes("secret"),
    );
  }
});

test("any route is reached, with its types", async () => {
  const { admin } = await space();
  for (const path of ["a", "b", "c"]) await admin.putFile("main", path, path, { session_id: "会話 é" });
  const rows = await all(admin.items("GET /v1/audit", { query: { session_id: "会話 é", limit: 2 } }));
  assert.deepEqual(
    rows.map((row) => row.effects.length),
    [1, 1, 1],
  );
  await eventually(
    async () => (await all(admin.items("GET /v1/audit/feed", { query: { type: "file", limit: 2 } })))[2],
  );
  assert.equal((await admin.request("POST /v1/audit/verify")).ok, true);
  const archive = await admin.response("GET /v1/workspaces/{workspace}/archive", { params, query: { format: "zip" } });
  const other = await space();
  await other.keep.request("POST /v1/workspaces/{workspace}/archive", { params, content: await archive.blob() });
  assert.deepEqual(await other.files(), { a: "a", b: "b", c: "c" });

  // @ts-expect-error: no such route
  await assert.rejects(admin.request("GET /v1/nothing"), { status: 404 });
  // @ts-expect-error: the path's parameter is missing
  await assert.rejects(admin.request("GET /v1/audit/{audit_id}"), ToolkeepError);
  // @ts-expect-error: no such field
  await assert.rejects(admin.request("POST /v1/admin/tenants", { body: { id: "a", colour: 1 } }), { status: 422 });
  // @ts-expect-error: no such filter
  await assert.rejects(admin.request("GET /v1/audit", { query: { colour: 1 } }), { status: 422 });
  // @ts-expect-error: it does not answer with JSON
  await assert.rejects(admin.request("GET /metrics"), { code: "not_toolkeep" });
});

test("a path may hold any character", async () => {
  const { keep, files } = await space();
  const paths = [
    "a b/c+d.txt",
    "what?#&=;.md",
    "100%/%2F%2e%2e",
    "日本語/😀",
    "{workspace}/$&",
    ".../'\"<>",
    " pad ",
    "workspace/x",
  ];
  for (const path of paths) assert.equal((await keep.putFile("main", path, path)).path, path);
  assert.deepEqual(await files(), Object.fromEntries(paths.map((path) => [path, path])));
  for (const path of paths) await keep.deleteFile("main", path);
  for (const path of ["/a", "/workspace/a", "./a"]) assert.equal((await keep.putFile("main", path, "")).path, "a");
  assert.deepEqual(await files(), { a: "" });
});

test("dots in a path or a name lead to no other route", async () => {
  const { admin, files, tenant } = await space();
  for (const path of ["../files/a", "b/../a", "a/."])
    await assert.rejects(admin.putFile("main", path, "x"), { code: "invalid_path" });
  for (const workspace of ["..", ".", ""]) {
    const deleting = admin.request("DELETE /v1/admin/tenants/{tenant}/workspaces/{workspace}", {
      params: { tenant, workspace },
    });
    await assert.rejects(deleting, { name: "ToolkeepError" });
  }
  assert.deepEqual(await files(), {});
});

test("files go up and down as bytes and as streams", async () => {
  const { keep } = await space();
  const bytes = randomBytes(3_000_000);
  const blob = new Blob([bytes]);
  const pieces = Readable.from([bytes.subarray(0, 9), bytes.subarray(9)]);
  for (const [n, content] of [bytes, blob, blob.stream(), pieces].entries()) {
    await keep.putFile("main", `${n}.bin`, content);
    assert.ok(bytes.equals((await keep.getFile("main", `${n}.bin`)).content ?? Buffer.of()));
  }
  const { content, etag } = await keep.streamFile("main", "0.bin");
  assert.ok(content && bytes.equals(await buffer(content)));
  assert.equal((await keep.getFile("main", "0.bin", { if_none_match: etag })).content, null);
  const tail = await keep.getFile("main", "0.bin", { range: "bytes=-2" });
  assert.deepEqual(
    [tail.content, tail.content_range],
    [new Uint8Array(bytes.subarray(-2)), "bytes 2999998-2999999/3000000"],
  );
  await assert.rejects(keep.putFile("main", "0.bin", "x", { if_none_match: "*" }), { code: "precondition_failed" });
  assert.match((await keep.putFile("main", "a.json", "{}")).content_type, /^application\/json/);
});

test("a run's events arrive whole", async () => {
  const { keep } = await space();
  const line = "é\u2028😀".repeat(20);
  await keep.putFile("main", "a", `${line}\n`.repeat(100));
  const calls = [{ id: "r", name: "read_file", arguments: { path: "a" } }, write("b")];
  const events = await all(keep.stream("main", { ...ids, calls }));
  assert.deepEqual(
    events.map(({ event }) => event),
    ["start", "end", "start", "end", "done"],
  );
  assert.equal(JSON.stringify(events[1]).split(line).length, 101);
});

test("a held call waits for its decision, over several requests", async () => {
  const { token, reviewer, files } = await space(HOLD_PROD);
  const keep = new Toolkeep({ token, timeoutSeconds: 4 });
  const held = await keep.run("main", { ...ids, calls: [write("prod/a")], wait_seconds: 0.2 });
  assert.equal(held.pending, true);
  const id = held.results[0]?.approval_id ?? "";
  assert.match((await reviewer.getApproval(id)).diff, /\+x/);
  const running = keep.run("main", { ...ids, calls: [write("prod/a")] });
  const streaming = all(keep.stream("main", { ...ids, calls: [write("prod/b")] }));
  await new Promise((resolve) => setTimeout(resolve, 2500));
  await reviewer.approve(id);
  const other = await eventually(async () => (await all(reviewer.listApprovals({ status: "pending" })))[0]);
  await reviewer.deny(other.id, "Not b.");
  assert.equal((await running).results[0]?.status, "ok");
  const done = (await streaming).filter((each) => each.event === "done");
  assert.deepEqual(
    done.map(({ data }) => data.results[0]?.error?.code),
    ["approval_denied"],
  );
  assert.deepEqual(await files(), { "prod/a": "x" });
});

test("a signal ends the wait for a decision", async () => {
  const { keep } = await space(HOLD_PROD);
  await assert.rejects(
    keep.run("main", { ...ids, calls: [write("prod/a")], wait_seconds: 3, signal: AbortSignal.timeout(300) }),
    {
      name: "TimeoutError",
    },
  );
});

test("only a recent event that the service signed is verified", async (t) => {
  const { admin, tenant } = await space();
  const arrived: { body: Buffer; headers: Record<string, string> }[] = [];
  const { url } = await listen(t, async (request, response) => {
    arrived.push({ body: await buffer(request), headers: request.headers as Record<string, string> });
    response.end();
  });
  const hook = await admin.request("POST /v1/admin/tenants/{tenant}/webhooks", {
    params: { tenant },
    body: { url, events: ["files.changed"] },
  });
  const secret = hook.secret ?? "";
  await admin.putFile("main", "é.txt", "x");
  const { body, headers } = await eventually(async () => arrived[0]);

  const event = await verifyWebhook(secret, body, headers);
  assert.deepEqual(event.type === "files.changed" && event.data.paths, ["é.txt"]);
  const several = new Headers({ ...headers, "webhook-signature": `v1,?? ${headers["webhook-signature"]}` });
  assert.deepEqual(await verifyWebhook(secret, body.toString(), several), event);

  await assert.rejects(verifyWebhook(secret, `${body} `, headers), InvalidSignature);
  await assert.rejects(verifyWebhook(`whsec_${randomBytes(32).toString("base64")}`, body, headers), InvalidSignature);
  await assert.rejects(verifyWebhook("", body, headers), { name: "ToolkeepError" });
  for (const name of ["webhook-id", "webhook-timestamp", "webhook-signature"]) {
    await assert.rejects(verifyWebhook(secret, body, { ...headers, [name]: undefined }), InvalidSignature);
  }
  const now = Date.now();
  t.mock.timers.enable({ apis: ["Date"], now: now + 400_000 });
  await assert.rejects(verifyWebhook(secret, body, headers), InvalidSignature);
  t.mock.timers.setTime(now - 400_000);
  await assert.rejects(verifyWebhook(secret, body, headers), InvalidSignature);
});
