import type { Account, ServerOptions } from "./index.js";

/**
 * Adds hooks that give each test of this file, or this `describe` block, an empty account. The
 * result stands for the running test's account, so `test.concurrent` cannot use it.
 */
export function useFreshet(options?: ServerOptions): Account;
