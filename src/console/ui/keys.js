// An item's key, with the partition key first.

import { valueText } from "./format.js";

/** @param {{KeySchema: KeySchema}} description */
export const keyNamesOf = ({ KeySchema }) => KeySchema.map((element) => element.AttributeName);

/** @type {(item: Item, keyNames: string[]) => Item} */
export const keyOf = (item, keyNames) =>
  Object.fromEntries(keyNames.map((name) => [name, item[name]]));

/** @type {(item: Item, keyNames: string[]) => string} */
export const keyText = (item, keyNames) =>
  keyNames.map((name) => valueText(item[name])).join(" · ");
