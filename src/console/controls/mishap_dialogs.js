// The dialogs that add a fault or a lag.

import { formDialog } from "../ui/dialogs.js";
import { field, h, select, textInput } from "../ui/dom.js";

/** @import { Client } from "../api/client.js" */

const OPERATIONS = [
  "GetItem",
  "PutItem",
  "UpdateItem",
  "DeleteItem",
  "Query",
  "Scan",
  "BatchGetItem",
  "BatchWriteItem",
  "TransactGetItems",
  "TransactWriteItems",
  "ExecuteStatement",
  "GetRecords",
];
const ERRORS = [
  "InternalServerError",
  "ServiceUnavailable",
  "ThrottlingException",
  "ProvisionedThroughputExceededException",
  "RequestLimitExceeded",
  "TransactionConflictException",
  "TransactionCanceledException",
];
const EFFECTS = {
  Error: "An error",
  DelayMs: "A delay",
  Disconnect: "A disconnection",
  Unprocessed: "Unprocessed entries",
  EmptyPages: "Empty pages",
};

/** @param {string} value */
const countInput = (value) => h("input", { type: "number", min: "1", value, required: true });

/** @type {(id: string, options: string[], value?: string) => [HTMLInputElement, Element]} */
function suggesting(id, options, value) {
  const list = h("datalist", { id }, ...options.map((one) => h("option", { value: one })));
  return [textInput({ list: id, value, placeholder: value ? undefined : "any" }), list];
}

/** @type {(client: Client, tables: string[], onDone: () => void) => void} */
export function askForFault(client, tables, onDone) {
  const [operation, operationList] = suggesting("operations", OPERATIONS);
  const [table, tableList] = suggesting("table-names", tables);
  const [error, errorList] = suggesting("errors", ERRORS, ERRORS[0]);
  const effect = select(EFFECTS);
  const when = select({ before: "Before the call", after: "After it commits" });
  const [count, delay, entries] = ["1", "1000", "1"].map(countInput);
  const whenField = field("When", when);
  const details = {
    Error: field("Error name", error),
    DelayMs: field("Milliseconds", delay),
    Unprocessed: field("Entries", entries),
  };
  function adapt() {
    for (const [name, element] of Object.entries(details)) element.hidden = name !== effect.value;
    whenField.hidden = effect.value === "Unprocessed" || effect.value === "EmptyPages";
  }
  effect.addEventListener("change", adapt);
  adapt();

  async function add() {
    /** @type {Record<string, unknown>} */
    const values = {
      Error: error.value.trim(),
      DelayMs: delay.valueAsNumber,
      Disconnect: true,
      Unprocessed: entries.valueAsNumber,
      EmptyPages: count.valueAsNumber,
    };
    await client.control("faults", {
      Operation: operation.value.trim() || undefined,
      TableName: table.value.trim() || undefined,
      Count: effect.value === "EmptyPages" ? undefined : count.valueAsNumber,
      AfterCommit: (!whenField.hidden && when.value === "after") || undefined,
      [effect.value]: values[effect.value],
    });
    onDone();
    return "The fault is queued.";
  }
  formDialog(
    { title: "Add a fault", verb: "Add" },
    add,
    h(
      "div",
      { class: "fields" },
      field("Operation", operation),
      field("Table", table),
      field("Calls", count),
    ),
    h("div", { class: "fields" }, field("Effect", effect), ...Object.values(details), whenField),
    operationList,
    tableList,
    errorList,
  );
}

/** @type {(client: Client, tables: string[], onDone: () => void) => void} */
export function askForLag(client, tables, onDone) {
  const table = select(tables, undefined, { required: true });
  const of = select(["reads", "indexes", "stream", "replicas"]);
  const delay = h("input", { type: "number", min: "1" });
  async function add() {
    const amount = delay.value ? { DelayMs: delay.valueAsNumber } : { Hold: true };
    await client.control("lag", { TableName: table.value, Of: of.value, ...amount });
    onDone();
    return "The lag is in force.";
  }
  formDialog(
    { title: "Add a lag", verb: "Add", narrow: true },
    add,
    h(
      "div",
      { class: "fields" },
      field("Table", table),
      field("What lags", of),
      field("Milliseconds", delay),
    ),
    h("p", { class: "hint" }, "With no time, changes are held until you release them."),
  );
}
