import type { TestAPI } from "vitest";
import type { Account, ServerOptions } from "./index.js";

/** Vitest's `test`, with the fixture `freshet`: an empty account for each test. */
export const test: TestAPI<{ freshet: Account }>;

/** Makes another such `test`, whose servers have these options. */
export function createTest(options?: ServerOptions): TestAPI<{ freshet: Account }>;
