const { afterAll, afterEach, beforeEach } = require("@jest/globals");
const { AccountPool } = require("./account_pool.js");
const { FreshetError } = require("./errors.js");

/** @import { Account, ServerOptions } from "../types/index.js" */

/** @param {ServerOptions} [options] */
function useFreshet(options) {
  const pool = new AccountPool(options);
  /** @type {Account | undefined} */
  let current;

  beforeEach(async () => {
    current = await pool.acquire();
  });
  afterEach(async () => {
    const finished = current;
    current = undefined;
    if (finished) await pool.release(finished);
  });
  afterAll(() => pool.close());

  // Jest passes nothing to a test, so one object stands for each test's account in turn.
  return new Proxy(/** @type {Account} */ ({}), {
    get(_, name) {
      if (!current) {
        throw new FreshetError(
          "There is an account only during a test and its beforeEach and afterEach hooks, and " +
            "not in test.concurrent. Elsewhere, use an AccountPool.",
        );
      }
      const member = Reflect.get(current, name);
      return typeof member === "function" ? member.bind(current) : member;
    },
  });
}

module.exports = { useFreshet };
