const { runInThisContext } = require("node:vm");
const { Account } = require("./account.js");
const { FreshetError } = require("./errors.js");
const { Server } = require("./server.js");

/** @import * as api from "../types/index.js" */

/**
 * Jest gives a test file a copy of `process`, which gets none of the real one's events.
 * @type {NodeJS.Process}
 */
const realProcess = runInThisContext("process");

/** @param {string} json */
function parseOrNull(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/**
 * Rejects unless the reset after a test will work, and will delete only that test's tables.
 * @param {api.Account} account
 */
async function requireOwnTables(account) {
  const server = `The server at FRESHET_ENDPOINT (${account.endpoint})`;
  const response = await account.request("GET", "/_freshet/status");
  const status = parseOrNull(response.body);
  if (!status?.Account) {
    throw new FreshetError(
      `${server} must be Freshet, without --credentials. Asked for its status, it answered ` +
        `${response.status}: ${response.body.slice(0, 200)}`,
    );
  }
  if (status.Account !== account.accessKey) {
    throw new FreshetError(
      `${server} gives a test no account of its own, so cleaning up would delete everyone's ` +
        "tables. Start it without --shared.",
    );
  }
  if (!status.TestControls) {
    throw new FreshetError(`${server} has no test controls. Start it with --test-controls.`);
  }
}

class AccountPool {
  #options;
  /** @type {api.Server[]} */
  #idle = [];
  /**
   * A server has one test at a time, because any test may move its clock.
   * @type {Map<api.Account, api.Server>}
   */
  #lent = new Map();

  /** @param {api.ServerOptions} [options] */
  constructor(options) {
    this.#options = options;
  }

  async acquire() {
    const endpoint = process.env.FRESHET_ENDPOINT;
    if (endpoint) {
      const account = new Account(endpoint, { mayMoveClock: false });
      await requireOwnTables(account);
      return account;
    }
    const server = this.#idle.pop() ?? (await this.#startServer());
    const account = server.account();
    this.#lent.set(account, server);
    return account;
  }

  /** @param {api.Account} account */
  async release(account) {
    const server = this.#lent.get(account);
    this.#lent.delete(account);
    let reusable = false;
    try {
      if (!account.movedClock) await account.reset();
      reusable = !account.movedClock;
    } finally {
      account.close();
      // If the reset failed because the server crashed, stop() rejects with the server's log.
      if (!reusable) await server?.stop();
      else if (server) this.#idle.push(server);
    }
  }

  async close() {
    await Promise.all(this.#takeServers().map((server) => server.stop()));
  }

  async #startServer() {
    const server = await Server.start(this.#options);
    if (realProcess.connected === false) {
      await server.kill();
      throw new FreshetError("The test run that started this worker has ended.");
    }
    realProcess.off("disconnect", this.#abandon).on("disconnect", this.#abandon);
    return server;
  }

  /** When a runner is killed, its workers live on, and only lose their channel to it. */
  #abandon = () => {
    for (const server of this.#takeServers()) server.kill();
  };

  #takeServers() {
    realProcess.off("disconnect", this.#abandon);
    const servers = [...this.#idle.splice(0), ...this.#lent.values()];
    this.#lent.clear();
    return servers;
  }
}

module.exports = { AccountPool };
