import assert from "node:assert/strict";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { describe, test } from "node:test";
import { Unreachable } from "toolkeep-client";
import { all, answer, behindProxy, cutAnswer, type Fault, loseAnswer, params, space } from "./support.ts";

const append = {
  session_id: "s",
  turn_id: "t",
  calls: [{ id: "c", name: "bash", arguments: { command: "echo x >> log" } }],
};
const policy = { extra_tools: ["bash"] };
const afterCommit =
  (status: number): Fault =>
  async (response, send) => {
    await send();
    response.writeHead(status).end();
  };

describe("retries", { concurrency: 4 }, () => {
  for (const [name, fault] of Object.entries({ lost: loseAnswer, cut: cutAnswer, "a 502": afterCommit(502) })) {
    test(`a call whose answer is ${name} is replayed`, async (t) => {
      const { token, files } = await space(policy);
      const { keep } = await behindProxy(t, { token }, fault);
      assert.equal((await keep.run("main", append)).results[0]?.replayed, true);
      assert.deepEqual(await files(), { log: "x\n" });
    });
  }

  test("an event stream that breaks, ends early or reports 503 starts again", async (t) => {
    const { token, files } = await space(policy);
    const events = (body: string) => answer(200, { "content-type": "text/event-stream" }, body);
    const busy = events('event: error\ndata: {"status": 503, "code": "timeout", "detail": ""}\n\n');
    const { keep, requests } = await behindProxy(t, { token }, cutAnswer, events(": waiting\n\n"), busy);
    const done = (await all(keep.stream("main", append))).filter((each) => each.event === "done");
    assert.deepEqual([done.length, done[0]?.data.results[0]?.replayed, requests.length], [1, true, 4]);
    assert.deepEqual(await files(), { log: "x\n" });
  });

  test("another POST happens once", async (t) => {
    const { tenant, admin } = await space();
    const { keep, requests } = await behindProxy(t, {}, loseAnswer);
    await keep.request("POST /v1/admin/tenants/{tenant}/keys", { params: { tenant }, body: { name: "once" } });
    const keys = await all(admin.items("GET /v1/admin/tenants/{tenant}/keys", { params: { tenant } }));
    assert.deepEqual([requests.length, keys.filter(({ name }) => name === "once").length], [2, 1]);
  });

  test("a PUT, a DELETE or an MCP message that may have arrived is not sent again", async (t) => {
    const { token } = await space();
    const { keep, requests } = await behindProxy(t, { token }, loseAnswer, afterCommit(504), loseAnswer);
    await assert.rejects(keep.putFile("main", "a", "x"), { name: "Unreachable", message: /may have been made/ });
    await assert.rejects(keep.deleteFile("main", "a"), { status: 504, code: "http_error" });
    await assert.rejects(keep.response("POST /v1/workspaces/{workspace}/mcp", { params, body: {} }), Unreachable);
    assert.equal(requests.length, 3);
  });

  test("a PUT that found no connection is sent again", async (t) => {
    const { token, files } = await space();
    const { keep, server } = await behindProxy(t, { token });
    const { port } = server.address() as AddressInfo;
    server.close();
    setTimeout(() => server.listen(port, "127.0.0.1"), 200);
    await keep.putFile("main", "a", new Blob(["x"]));
    assert.deepEqual(await files(), { a: "x" });
  });

  test("a DELETE that committed before its 503 succeeds", async (t) => {
    const { token, admin } = await space();
    await admin.putFile("main", "a", "x");
    const { keep } = await behindProxy(t, { token }, afterCommit(503));
    await keep.deleteFile("main", "a");
    await assert.rejects(keep.deleteFile("main", "a"), { code: "file_not_found" });
  });

  for (const [form, value] of Object.entries({
    seconds: (): string => "1",
    date: () => new Date(Date.now() + 2000).toUTCString(),
  })) {
    test(`Retry-After is followed, as ${form}`, async (t) => {
      const { token } = await space();
      let refusedAt = Infinity;
      const { keep } = await behindProxy(t, { token }, (response) => {
        refusedAt = performance.now();
        response.writeHead(429, { "retry-after": value() }).end();
      });
      await keep.putFile("main", "a", "x");
      assert.ok(performance.now() - refusedAt >= 990);
    });
  }

  const final = {
    "a very long Retry-After": answer(429, { "retry-after": "121" }),
    "Toolkeep's own 502": answer(502, {}, '{"code": "provider_unavailable", "detail": ""}'),
    "a redirect": answer(307, { location: "/healthz" }),
    "a web page": answer(200, {}, "<html>"),
  };
  for (const [name, fault] of Object.entries(final)) {
    test(`${name} is thrown at once`, async (t) => {
      const { keep, requests } = await behindProxy(t, {}, fault);
      await assert.rejects(keep.tools("main"), { name: "ApiError" });
      assert.equal(requests.length, 1);
    });
  }

  test("retries run out, and a stream that was uploaded gets none", async (t) => {
    const { keep, requests } = await behindProxy(t, { retries: 1 }, answer(503), answer(503), answer(503));
    await assert.rejects(keep.tools("main"), { status: 503 });
    assert.equal(requests.length, 2);
    await assert.rejects(keep.putFile("main", "a", new Blob(["x"]).stream()), { status: 503 });
    assert.equal(requests.length, 3);
  });

  test("a download that is cut is never taken for the whole file", async (t) => {
    const { token, admin } = await space();
    await admin.putFile("main", "a", "x".repeat(1000));
    const { keep } = await behindProxy(t, { token }, cutAnswer, cutAnswer);
    await assert.rejects(
      async () => buffer((await keep.streamFile("main", "a")).content as ReadableStream),
      Unreachable,
    );
    assert.equal((await keep.getFile("main", "a")).content?.length, 1000);
  });

  test("silence before or within an answer times out", async (t) => {
    const { keep } = await behindProxy(
      t,
      { timeoutSeconds: 0.5, retries: 0 },
      () => {},
      (response) => response.write("{"),
    );
    for (const _ of ["before", "within"])
      await assert.rejects(keep.tools("main"), { name: "Unreachable", message: /silent/ });
  });

  test("a signal ends the pause between attempts", async (t) => {
    const { keep, requests } = await behindProxy(t, {}, answer(503, { "retry-after": "100" }));
    const began = performance.now();
    await assert.rejects(keep.tools("main", { signal: AbortSignal.timeout(1000) }), { name: "TimeoutError" });
    assert.deepEqual([requests.length, performance.now() - began < 50_000], [1, true]);
  });
});
