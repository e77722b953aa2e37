/** What the client throws. A tool that fails is a result, not an exception. */

import type { Schemas } from "./types.ts";

export class ToolkeepError extends Error {
  override name = "ToolkeepError";
}

type Problem = Pick<Schemas["Problem"], "status" | "code" | "detail"> & Partial<Schemas["Problem"]>;

/** The service refused the request, or was still unavailable after the retries. */
export class ApiError extends ToolkeepError {
  override name = "ApiError";
  readonly status: number;
  readonly code: string;
  readonly detail: string;
  readonly requestId: string | undefined;
  /** The paths that stopped an undo or a merge. */
  readonly conflicts: string[];
  /** Both sides of a merge's first conflicts. */
  readonly sides: Schemas["ConflictSides"][];

  constructor(problem: Problem) {
    super(`${problem.detail} (${problem.code})`);
    this.status = problem.status;
    this.code = problem.code;
    this.detail = problem.detail;
    this.requestId = problem.request_id;
    this.conflicts = problem.conflicts ?? [];
    this.sides = problem.sides ?? [];
  }
}

/** No whole answer came. */
export class Unreachable extends ToolkeepError {
  override name = "Unreachable";
}

/** A webhook's request was not signed with the secret, or not recently. */
export class InvalidSignature extends ToolkeepError {
  override name = "InvalidSignature";
}
