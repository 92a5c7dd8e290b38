// A table's stream, time to live, indexes, replicas and destination, and the button that deletes it.

import { tableIfPresent } from "../api/listings.js";
import { indexesOf } from "../find/search.js";
import { confirmFirst, formDialog } from "../ui/dialogs.js";
import { button, field, h, redrawing, select, textInput } from "../ui/dom.js";
import { nameText } from "../ui/format.js";
import { keyNamesOf } from "../ui/keys.js";
import { poll } from "../ui/polling.js";
import { emptyState, errorBanner, loading, section } from "../ui/widgets.js";
import { VIEW_TYPES } from "./create_table.js";

/** @import { Client } from "../api/client.js" */
/** @typedef {(operation: string, input: object, outcome: string) => Promise<string>} Change */

const POLL_MS = 1000;

/** @type {(client: Client, TableName: string, signal: AbortSignal) => HTMLElement} */
export function settingsView(client, TableName, signal) {
  const body = h("div", { class: "scroller" }, loading());
  const draw = redrawing(body);
  const error = errorBanner();

  /** @type {(table: Table) => Change} */
  const changeOf = (table) => async (operation, input, outcome) => {
    if ((await tableIfPresent(client, TableName))?.TableId !== table.TableId) {
      throw new Error("The table has been deleted or recreated meanwhile, so nothing was done.");
    }
    await client.change(operation, { TableName, ...input });
    refresh();
    return outcome;
  };

  async function load() {
    const table = await tableIfPresent(client, TableName);
    if (!table || /CREATING|DELETING/.test(table.TableStatus)) {
      draw(null, () => [emptyState("No settings", "The table does not exist, or is not ready.")]);
    } else {
      const ttl = (await client.dynamodb("DescribeTimeToLive", { TableName }))
        .TimeToLiveDescription;
      const expiry = ttl.TimeToLiveStatus.startsWith("ENABL") ? ttl.AttributeName : undefined;
      const indexes = indexesOf(table).map(indexText);
      const replicas = replicaTexts(table);
      const destinations = (
        await client.dynamodb("DescribeKinesisStreamingDestination", { TableName })
      ).KinesisDataStreamDestinations.map((one) => `${one.StreamArn}: ${one.DestinationStatus}`);
      const change = changeOf(table);
      const lists = [indexes, replicas, destinations];
      draw([table.TableId, table.StreamSpecification, expiry, lists], () => [
        streamSection(table.StreamSpecification?.StreamViewType, change),
        expirySection(expiry, change),
        listSection("Indexes", indexes),
        listSection("Replicas", replicas),
        listSection("Kinesis destination", destinations),
        deletionSection(TableName, change),
      ]);
    }
    error.clear();
  }

  const refresh = poll(signal, { everyMs: POLL_MS, run: load, onError: error.show });
  return h("div", { class: "view" }, error.element, body);
}

/** @param {Index} index */
const indexText = (index) =>
  `${index.IndexName}: by ${keyNamesOf(index).map(nameText).join(", ")}, ` +
  `projecting ${index.Projection.ProjectionType}`;

/** @param {Table} table */
function replicaTexts(table) {
  const consistency = table.MultiRegionConsistency === "STRONG" ? ", strongly consistent" : "";
  return [
    ...(table.Replicas ?? []).map((one) => `${one.RegionName}: ${one.ReplicaStatus}${consistency}`),
    ...(table.GlobalTableWitnesses ?? []).map((one) => `${one.RegionName}: witness`),
  ];
}

/** @type {(title: string, texts: string[]) => HTMLElement} */
const listSection = (title, texts) =>
  section(title, ...(texts.length > 0 ? texts : ["None."]).map((text) => h("p", {}, text)));

/** @type {(viewType: string | undefined, change: Change) => HTMLElement} */
function streamSection(viewType, change) {
  function turnOn() {
    const type = select(VIEW_TYPES);
    const act = () =>
      change(
        "UpdateTable",
        { StreamSpecification: { StreamEnabled: true, StreamViewType: type.value } },
        "The stream is on.",
      );
    formDialog(
      { title: "Turn the stream on", verb: "Turn on", narrow: true },
      act,
      field("Records hold", type),
    );
  }
  const turnOff = () =>
    confirmFirst(
      "Turn the stream off?",
      "This stream ends for good. Turning it on again starts another, with a new ARN.",
      "Turn off",
      () =>
        change(
          "UpdateTable",
          { StreamSpecification: { StreamEnabled: false } },
          "The stream is off.",
        ),
    );
  return section(
    "Stream",
    h("p", {}, viewType ? `On, with ${viewType}.` : "Off."),
    button(`Turn stream ${viewType ? "off" : "on"}…`, viewType ? turnOff : turnOn, {
      "data-key": "stream",
    }),
  );
}

/** @type {(attribute: string | undefined, change: Change) => HTMLElement} */
function expirySection(attribute, change) {
  /** @type {(AttributeName: string, Enabled: boolean) => Promise<string>} */
  const set = (AttributeName, Enabled) =>
    change(
      "UpdateTimeToLive",
      { TimeToLiveSpecification: { AttributeName, Enabled } },
      `Time to live is ${Enabled ? "on" : "off"}.`,
    );
  function ask() {
    if (attribute) {
      const look = { title: "Turn time to live off", verb: "Turn off", narrow: true };
      return formDialog(
        look,
        () => set(attribute, false),
        h("p", {}, "Items will no longer expire."),
      );
    }
    const name = textInput({ required: true, autofocus: true });
    formDialog(
      { title: "Turn time to live on", verb: "Turn on", narrow: true, danger: true },
      () => set(name.value.trim(), true),
      h("p", {}, "Items whose time has passed will be deleted, including those already there."),
      field("Attribute, in epoch seconds", name),
    );
  }
  return section(
    "Time to live",
    h("p", {}, attribute ? `On, by ${nameText(attribute)}.` : "Off."),
    button(`Turn TTL ${attribute ? "off" : "on"}…`, ask, { "data-key": "ttl" }),
  );
}

/** @type {(name: string, change: Change) => HTMLElement} */
function deletionSection(name, change) {
  const ask = () =>
    confirmFirst(
      `Delete ${name}?`,
      "All of its items go with it. This cannot be undone.",
      "Delete table",
      () => change("DeleteTable", {}, `Deleted ${name}.`),
    );
  return section("Delete", button("Delete table…", ask, { class: "danger" }));
}
