// What each of two parallel workers does, under either test runner.
const assert = require("node:assert/strict");
const { existsSync, writeFileSync } = require("node:fs");
const { setTimeout } = require("node:timers/promises");
const { createOrders, ids, put } = require("./orders.cjs");

/** Writes to `orders`, and reads it only once the other worker has written to its own. */
async function meetOtherWorker(freshet, name) {
  await createOrders(freshet);
  await put(freshet, name);
  writeFileSync(`${name}.arrived`, freshet.endpoint);
  while (!existsSync("first.arrived") || !existsSync("second.arrived")) await setTimeout(10);
  const reader = await freshet.reader("orders");
  assert.deepEqual(ids(await reader.read()), [name]);
  assert.equal((await reader.shards()).length, 3, "the set-up's --shards reaches the server");
}

/** Says where its server is, and then waits to be killed. */
async function hang(freshet, name) {
  writeFileSync(`${name}.arrived`, freshet.endpoint);
  await setTimeout(120_000);
}

module.exports = { hang, meetOtherWorker };
