export * from "./client.ts";
export * from "./errors.ts";
export type { RunEvent } from "./events.ts";
export type { components, paths } from "./schema.ts";
export type * from "./types.ts";
export * from "./webhooks.ts";
