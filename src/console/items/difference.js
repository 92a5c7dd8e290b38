// What differs between two images of an item.

import { nameText, valueText } from "../ui/format.js";

/** @typedef {"added" | "removed" | "changed" | "same"} Change */
/** @typedef {{path: string, before?: string, after?: string, change: Change}} Row */

/**
 * A row for each value in either image, with maps and lists expanded. Keys come first.
 * @type {(before: Item | undefined, after: Item | undefined, keyNames: string[]) => Row[]}
 */
export function compare(before, after, keyNames) {
  const [old, next] = [before, after].map((image) => membersOf(image ?? {}, ""));
  const paths = new Set([...keyNames.map(nameText), ...[...old.keys(), ...next.keys()].sort()]);
  return [...paths].flatMap((path) => rowsOf(path, old.get(path), next.get(path)));
}

/** @type {(map: Item, prefix: string) => Map<string, AttributeValue>} */
const membersOf = (map, prefix) =>
  new Map(Object.entries(map).map(([name, value]) => [prefix + nameText(name), value]));

/** @type {(path: string, value?: AttributeValue) => Map<string, AttributeValue>} */
function childrenOf(path, value) {
  if (value?.M) return membersOf(value.M, `${path}.`);
  return new Map(value?.L?.map((element, index) => [`${path}[${index}]`, element]));
}

/** @type {(path: string, before?: AttributeValue, after?: AttributeValue) => Row[]} */
function rowsOf(path, before, after) {
  const [old, next] = [childrenOf(path, before), childrenOf(path, after)];
  const alike = !before || !after || (before.M && after.M) || (before.L && after.L);
  // An empty map or list is not expanded, since it would then have no row at all.
  const opens = alike && (!before || old.size > 0) && (!after || next.size > 0);
  if (!opens) return [leaf(path, before && valueText(before), after && valueText(after))];
  const paths = new Set([...old.keys(), ...next.keys()]);
  return [...paths].flatMap((child) => rowsOf(child, old.get(child), next.get(child)));
}

/** @type {(path: string, before?: string, after?: string) => Row} */
function leaf(path, before, after) {
  if (before === undefined) return { path, after, change: "added" };
  if (after === undefined) return { path, before, change: "removed" };
  return { path, before, after, change: before === after ? "same" : "changed" };
}

/** @type {(text: string) => string[]} */
const words = (text) => text.match(/[\p{L}\p{M}\p{N}]+(?:\.\d+)?|./gsu) ?? [];

/**
 * Splits `text` into the leading words that it shares with `other`, the words that differ, and the
 * trailing words that it shares.
 * @type {(text: string, other: string) => [string, string, string]}
 */
export function isolateChange(text, other) {
  const [ours, theirs] = [words(text), words(other)];
  const shortest = Math.min(ours.length, theirs.length);
  let head = 0;
  while (head < shortest && ours[head] === theirs[head]) head++;
  let tail = 0;
  while (head + tail < shortest && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = ours.length - tail;
  return [ours.slice(0, head).join(""), ours.slice(head, end).join(""), ours.slice(end).join("")];
}
