// A table's items, a page at a time.

import { isNotFound } from "../api/client.js";
import { button, fill, h } from "../ui/dom.js";
import { counted, nameText, shortened, valueText } from "../ui/format.js";
import { keyNamesOf, keyOf, keyText } from "../ui/keys.js";
import { emptyState, errorBanner, jsonDisclosure, openDialog } from "../ui/widgets.js";
import { singleImage } from "./image_table.js";

/** @import { Client } from "../api/client.js" */
/** @typedef {{items: Item[], keyNames: string[], next?: Item}} Page */

const PAGE_SIZE = 25;
const MAX_COLUMNS = 20;
const MAX_CELL_CHARACTERS = 60;

/** @type {(client: Client, table: string, after?: Item) => Promise<Page>} */
async function readPage(client, table, after) {
  const [{ Table }, { Items, LastEvaluatedKey }] = await Promise.all([
    client.dynamodb("DescribeTable", { TableName: table }),
    // One extra item shows whether more follow. LastEvaluatedKey cannot: any full page has one.
    client.dynamodb("Scan", { TableName: table, Limit: PAGE_SIZE + 1, ExclusiveStartKey: after }),
  ]);
  const keyNames = keyNamesOf(Table);
  const next = Items.length > PAGE_SIZE ? keyOf(Items[PAGE_SIZE - 1], keyNames) : LastEvaluatedKey;
  return { items: Items.slice(0, PAGE_SIZE), keyNames, next };
}

/** @type {(client: Client, table: string) => HTMLElement} */
export function itemsView(client, table) {
  /** @type {Item[]} The last key of each earlier page, for going back. */
  let trail = [];
  /** @type {Item | undefined} */
  let nextKey;
  const body = h("div", { class: "scroller" });
  const position = h("span", { class: "hint", role: "status" });
  const error = errorBanner();
  const previous = button("Previous", () => trail.length > 0 && show(trail.slice(0, -1)));
  const next = button("Next", () => nextKey && show([...trail, nextKey]));
  const refresh = button("Refresh", () => show(trail));

  /** @param {Item[]} wanted */
  async function show(wanted) {
    try {
      const page = await readPage(client, table, wanted.at(-1));
      [trail, nextKey] = [wanted, page.next];
      error.clear();
      position.textContent = `Page ${trail.length + 1}, ${counted(page.items.length, "item")}`;
      fill(body, page.items.length > 0 ? grid(page) : noItems(trail.length > 0));
    } catch (failure) {
      error.show(failure);
      if (isNotFound(failure)) {
        [trail, nextKey] = [[], undefined];
        fill(body);
        fill(position);
      }
    }
    // Setting `disabled` instead would drop the keyboard's focus at the last page.
    previous.ariaDisabled = String(trail.length === 0);
    next.ariaDisabled = String(!nextKey);
  }

  show([]);
  const spacer = h("span", { class: "spacer" });
  const toolbar = h("div", { class: "toolbar" }, position, spacer, refresh, previous, next);
  return h("div", { class: "view" }, toolbar, error.element, body);
}

/** @param {boolean} pastFirstPage */
const noItems = (pastFirstPage) =>
  pastFirstPage
    ? emptyState("No more items", "The previous page was the last.")
    : emptyState("No items", "Put one, then refresh.");

/** @param {Page} page */
function grid({ items, keyNames }) {
  const names = [...new Set([...keyNames, ...items.flatMap(Object.keys).sort()])];
  const columns = names.slice(0, MAX_COLUMNS);
  const omitted = names.length - columns.length;
  const headings = columns.map((name) =>
    h("th", { scope: "col" }, shortened(nameText(name), MAX_CELL_CHARACTERS)),
  );
  return h(
    "table",
    { class: "items" },
    omitted > 0 && h("caption", {}, `Open an item to see ${counted(omitted, "more attribute")}.`),
    h("thead", {}, h("tr", {}, ...headings)),
    h("tbody", {}, ...items.map((item) => row(item, columns, keyNames))),
  );
}

/** @type {(item: Item, columns: string[], keyNames: string[]) => HTMLElement} */
function row(item, columns, keyNames) {
  const [first, ...rest] = columns.map((name) =>
    Object.hasOwn(item, name) ? shortened(valueText(item[name]), MAX_CELL_CHARACTERS) : "",
  );
  const open = () =>
    openDialog(
      shortened(keyText(item, keyNames), 200),
      singleImage("Value", item, keyNames),
      jsonDisclosure("Item as JSON", item),
    );
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, button(first, open, { class: "link" })),
    ...rest.map((text) => h("td", {}, text)),
  );
}
