// The buttons for --test-controls. The style sheet hides them unless the server has that flag.

import { button, field, form, h } from "./dom.js";
import { counted, dateTimeText } from "./format.js";
import { errorText, openDialog, toast } from "./widgets.js";

/** @import { Client } from "../api/client.js" */

const UNIT_SECONDS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

/** @type {(outcome: Promise<string>, onDone: () => void) => Promise<void>} */
async function announce(outcome, onDone) {
  try {
    toast(await outcome, "good");
  } catch (error) {
    toast(errorText(error), "bad");
  }
  onDone();
}

/**
 * Buttons that split or roll over the target's shard, or every open shard if it names none.
 * @type {(client: Client, target: {StreamArn: string, ShardId?: string}, onDone: () => void) => Element}
 */
export function reshardButtons(client, target, onDone) {
  /** @param {"split" | "rollover"} name */
  async function reshard(name) {
    const { ClosedShardIds, OpenedShardIds } = await client.control(name, target);
    return `Closed ${counted(ClosedShardIds.length, "shard")} and opened ${OpenedShardIds.length}.`;
  }
  /** @type {(label: string, name: "split" | "rollover") => Element} */
  const action = (label, name) =>
    button(target.ShardId ? label : `${label} all`, () => announce(reshard(name), onDone), {
      // A closed shard loses its buttons. Its row shares this key, so the focus moves to the row.
      "data-key": target.ShardId ?? name,
    });
  return h(
    "span",
    { class: "controls" },
    action("Split", "split"),
    action("Roll over", "rollover"),
  );
}

/** @type {(client: Client, onDone: () => void) => Element} */
export function serverButtons(client, onDone) {
  return h(
    "span",
    { class: "controls" },
    button("Advance clock…", () =>
      askHowFar((seconds) => announce(advance(client, seconds), onDone)),
    ),
    button("Sweep", () => announce(sweep(client), onDone), {
      title: "Run every background job now",
    }),
  );
}

/** @type {(client: Client, seconds: number) => Promise<string>} */
async function advance(client, seconds) {
  const { Now } = await client.control("clock", { AdvanceSeconds: seconds });
  return `The server's clock now reads ${dateTimeText(Now)}.`;
}

/** @param {Client} client */
async function sweep(client) {
  const done = await client.control("sweep", {});
  return (
    `Trimmed ${counted(done.RecordsTrimmed, "record")}, ` +
    `reclaimed ${counted(done.ShardsReclaimed, "shard")}, ` +
    `expired ${counted(done.ItemsExpired, "item")} and ` +
    `deleted ${counted(done.TablesDeleted, "table")}.`
  );
}

/** @param {(seconds: number) => void} onConfirm */
function askHowFar(onConfirm) {
  const amount = h("input", {
    type: "number",
    min: "0",
    step: "any",
    value: "1",
    required: true,
    autofocus: true,
  });
  const units = Object.entries(UNIT_SECONDS).map(([name, seconds]) =>
    h("option", { value: String(seconds), selected: name === "hours" }, name),
  );
  const unit = h("select", {}, ...units);
  const submit = () => {
    dialog.close();
    onConfirm(amount.valueAsNumber * Number(unit.value));
  };
  const warning =
    "This affects every account, and the clock never moves back. " +
    "Items expire, shards roll over and records are trimmed as if the time had passed.";
  const inputs = [field("Amount", amount), field("Unit", unit)];
  const confirm = h("button", { class: "primary" }, "Advance");
  const dialog = openDialog(
    "Advance the clock",
    h("p", { class: "hint" }, warning),
    form({ class: "inline" }, submit, ...inputs, confirm),
  );
  dialog.classList.add("narrow");
}
