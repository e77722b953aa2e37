/** Reads the server-sent events of a run. */

import { notToolkeep } from "./connection.ts";
import { ApiError, Unreachable } from "./errors.ts";
import type { CallResult, Schemas } from "./types.ts";

export type RunEvent =
  | { event: "start"; data: { id: string; name: string; parent_id?: string } }
  | { event: "update"; data: { id: string; name: string; message: string; parent_id?: string } }
  | { event: "end"; data: CallResult }
  | { event: "done"; data: Schemas["CallsResponse"] };

/** Ends with `done`, or throws. */
export async function* readEvents(response: Response): AsyncGenerator<RunEvent> {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    await response.body?.cancel();
    throw notToolkeep(response);
  }
  let event = "";
  for await (const line of linesOf(response.body)) {
    if (line.startsWith("event: ")) event = line.slice("event: ".length);
    if (!line.startsWith("data: ")) continue;
    const data = JSON.parse(line.slice("data: ".length));
    if (event === "error") throw new ApiError(data);
    yield { event, data } as RunEvent;
    if (event === "done") return;
  }
  throw new Unreachable("The event stream ended early.");
}

async function* linesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of body) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
