import { test as base } from "vitest";
import { AccountPool } from "./account_pool.js";

/** @import { Fixtures } from "@vitest/runner" */
/** @import { TestAPI } from "vitest" */
/** @import * as api from "../types/index.js" */

/**
 * @param {api.ServerOptions} [options]
 * @returns {TestAPI<{ freshet: api.Account }>}
 */
export function createTest(options) {
  /** @type {Fixtures<{ freshet: api.Account, _freshetPool: api.AccountPool }>} */
  const fixtures = {
    _freshetPool: [
      // biome-ignore lint/correctness/noEmptyPattern: Vitest reads the pattern for dependencies.
      async ({}, use) => {
        const pool = new AccountPool(options);
        await use(pool);
        await pool.close();
      },
      { scope: "file" },
    ],
    freshet: async ({ _freshetPool: pool }, use) => {
      const account = await pool.acquire();
      await use(account);
      await pool.release(account);
    },
  };
  return base.extend(fixtures);
}

export const test = createTest();
