/** Names for what `schema.ts` generates, and the types of each route's request and answer. */

import type { components, paths } from "./schema.ts";

export type Schemas = components["schemas"];
export type Approval = Schemas["Approval"];
export type CallResult = Schemas["CallResult"];

/** A stream is sent once only. The others can be sent again, so use `fs.openAsBlob` for a large file. */
export type Content = string | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

type Method = "get" | "head" | "post" | "put" | "patch" | "delete";
type Operations = {
  [P in keyof paths]: {
    [M in Method]: paths[P][M] extends { responses: unknown }
      ? { route: `${Uppercase<M>} ${P}`; operation: paths[P][M] }
      : never;
  }[Method];
}[keyof paths];
type Operation = { [O in Operations as O["route"]]: O["operation"] };

/** A method and a path, such as `"GET /v1/audit/{audit_id}"`. */
export type Route = keyof Operation;

type Field<Name extends string, T> = [NonNullable<T>] extends [never]
  ? { [_ in Name]?: never }
  : undefined extends T
    ? { [_ in Name]?: T }
    : { [_ in Name]: T };
type Body<T> = T extends { content: { "application/json": infer Json } } ? Json : Extract<T, undefined>;
type Upload<T> = T extends { content: { "application/octet-stream": unknown } } ? Content : never;
type Json<T> = T extends { content: { "application/json": infer Value } }
  ? Value
  : T extends { content: object }
    ? never
    : undefined;

export interface Abortable {
  signal?: AbortSignal | undefined;
}

export type Query<R extends Route> = NonNullable<Operation[R]["parameters"]["query"]>;
export type RequestOptions<R extends Route> = Abortable & {
  headers?: Record<string, string | undefined>;
} & Field<"params", Operation[R]["parameters"]["path"]> &
  Field<"query", Operation[R]["parameters"]["query"]> &
  Field<"body", Body<Operation[R]["requestBody"]>> &
  Field<"content", Upload<Operation[R]["requestBody"]>>;
/** The options may be left out if none is required. */
export type RequestArguments<R extends Route> =
  Record<never, never> extends RequestOptions<R> ? [options?: RequestOptions<R>] : [options: RequestOptions<R>];

type Responses<R extends Route> = Operation[R]["responses"];
export type Answer<R extends Route> = Json<Responses<R>[keyof Responses<R> & (200 | 201 | 202 | 204)]>;
export type JsonRoute = { [R in Route]: [Answer<R>] extends [never] ? never : R }[Route];
export type ListRoute = { [R in JsonRoute]: Answer<R> extends { items: unknown[] } ? R : never }[JsonRoute];
export type Item<R extends Route> = Answer<R> extends { items: (infer T)[] } ? T : never;
