// The Items tab. It keeps in step with the URL, and with a table that is deleted or recreated.

import { tableIfPresent } from "../api/listings.js";
import { currentPlace, replacePlace } from "../frame/place.js";
import { openItem } from "../items/item_dialog.js";
import { fill, h } from "../ui/dom.js";
import { poll } from "../ui/polling.js";
import { emptyState, errorBanner, loading, toast } from "../ui/widgets.js";
import { Finder } from "./finder.js";
import { indexesOf } from "./search.js";

/** @import { Client } from "../api/client.js" */

const POLL_MS = 1000;

/** @type {(client: Client, name: string, signal: AbortSignal) => HTMLElement} */
export function itemsView(client, name, signal) {
  const body = h("div", { class: "view" }, loading());
  const error = errorBanner();
  /** @type {Table | undefined} The last table that had the name. */
  let last;
  /** @type {Finder | undefined} */
  let finder;
  /** @type {string | undefined} */
  let shownShape;

  /** Returns whether the table is still the one that is shown. */
  async function checkTable() {
    const found = await tableIfPresent(client, name);
    const table = found && !/CREATING|DELETING/.test(found.TableStatus) ? found : undefined;
    if (signal.aborted) return false;
    error.clear();
    const shape = table
      ? [table.TableId, ...indexesOf(table).map((one) => one.IndexName)].join()
      : "";
    if (shape === shownShape) return Boolean(table);
    shownShape = shape;
    if (table && last && table.TableId !== last.TableId) forgetSearch(last, table);
    last = table ?? last;
    finder = table && new Finder(client, table, checkTable);
    fill(
      body,
      finder?.element ?? emptyState("No items", "The table does not exist, or is not ready."),
    );
    // A dialog that has been closed stays in the page until the next frame.
    navigate(!document.querySelector("dialog[open]"));
    return false;
  }

  /** @param {boolean} mayOpenItem */
  function navigate(mayOpenItem) {
    if (!finder || !last) return;
    finder.navigate();
    if (mayOpenItem && currentPlace().item) openItem(client, last, () => finder?.refresh());
  }

  addEventListener("hashchange", () => navigate(true), { signal });
  poll(signal, {
    everyMs: POLL_MS,
    run: () => checkTable().then(() => false),
    onError: error.show,
  });
  return h("div", { class: "view" }, error.element, body);
}

/**
 * Drops what the URL says of a table that has been replaced. A search stays if its keys still fit.
 * @type {(old: Table, next: Table) => void}
 */
function forgetSearch(old, next) {
  /** @param {Table} table */
  const keysOf = (table) =>
    JSON.stringify([
      table.KeySchema,
      table.AttributeDefinitions,
      indexesOf(table).map((one) => one.IndexName),
    ]);
  const hadItem = currentPlace().item !== "";
  replacePlace({ page: "", after: "", item: "", history: "" });
  if (keysOf(old) !== keysOf(next))
    replacePlace({ mode: "", index: "", key: "", order: "", sql: "" });
  if (hadItem) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  toast("The table was recreated. These are the new table's items.", "quiet");
}
