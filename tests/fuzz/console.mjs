// Fuzzes the console's parsers, which libFuzzer cannot reach: items as JSON, paths and numbers.
//
//   node tests/fuzz/console.mjs [SECONDS]
//
// Without SECONDS it makes a short run, which is the same each time.

import { deepEqual, equal, match, ok, throws } from "node:assert/strict";

import fc from "fast-check";

import { expressionsOf } from "../../src/console/find/search.js";
import {
  itemText,
  parseItem,
  parsePlainValue,
  plainText,
} from "../../src/console/values/item_json.js";
import { compareNumbers, isNumber } from "../../src/console/values/numbers.js";

const punctuation = fc.constantFrom(...'"\\{}[]:,. \n-+eE019a#\u00a0\u2028');
const anyText = fc.oneof(
  fc.string({ unit: punctuation }),
  fc.string({ unit: "binary" }),
  fc.constantFrom("S", "N", "B", "SS", "NS", "BS", "L", "M", "BOOL", "NULL", "__proto__"),
);
const number = fc.stringMatching(/^-?(0|[1-9]\d{0,37})(\.\d{1,38})?([eE][+-]?\d{1,3})?$/);
const digits = fc.bigInt(0n, 10n ** 37n);
const space = fc.constantFrom("", "", " ", "\t", "\r\n");
const quoted = anyText.map((text) => JSON.stringify(text));
const few = (each) => fc.array(each, { maxLength: 3 });

const { json } = fc.letrec((tie) => {
  const padded = (part) => fc.tuple(space, part, space).map((parts) => parts.join(""));
  const member = fc.tuple(padded(quoted), tie("json")).map((parts) => parts.join(":"));
  const value = fc.oneof(
    { maxDepth: 4 },
    fc.oneof(quoted, number, fc.constantFrom("true", "false", "null")),
    few(tie("json")).map((elements) => `[${elements}]`),
    few(member).map((members) => `{${members}}`),
  );
  return { json: padded(value) };
});

const { item } = fc.letrec((tie) => {
  const leaves = { S: anyText, N: number, B: fc.base64String() };
  const types = [
    { BOOL: fc.boolean() },
    { NULL: fc.constant(true) },
    ...Object.entries(leaves).flatMap(([type, leaf]) => [
      { [type]: leaf },
      { [`${type}S`]: few(leaf) },
    ]),
    { L: few(tie("value")) },
    { M: tie("item") },
  ];
  const typed = types.map((type) => fc.record(type, { noNullPrototype: true }));
  return {
    value: fc.oneof({ maxDepth: 4 }, ...typed),
    item: few(fc.tuple(anyText, tie("value"))).map(Object.fromEntries),
  };
});

/** Each edit puts a character in the place of up to three others. */
const edited = (texts) =>
  fc.tuple(texts, few(fc.tuple(fc.nat(), fc.nat(3), punctuation))).map(([original, edits]) =>
    edits.reduce((text, [place, removed, inserted]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + inserted + text.slice(at + removed);
    }, original),
  );

/** Returns undefined for a refusal. Any other kind of error, such as a TypeError, is a fault. */
function unlessRefused(parse, kinds = ["Error", "SyntaxError"]) {
  try {
    return parse();
  } catch (error) {
    if (!kinds.includes(error.name)) throw error;
  }
}

function asJavaScript({ M, L, N, S, BOOL }) {
  if (M) return Object.fromEntries(Object.entries(M).map(([name, v]) => [name, asJavaScript(v)]));
  return L?.map(asJavaScript) ?? (N ? Number(N) : (S ?? BOOL ?? null));
}

const memberCount = (text) => text.replace(/"(\\.|[^"\\])*"/g, "").split(":").length;

function plainJsonReadsAsJavaScriptReadsIt(text) {
  const expected = unlessRefused(() => JSON.parse(text));
  if (expected === undefined) return throws(() => parsePlainValue(text), SyntaxError);
  if (memberCount(JSON.stringify(expected)) < memberCount(text)) {
    return throws(() => parsePlainValue(text), /given twice/);
  }
  const value = parsePlainValue(text);
  deepEqual(asJavaScript(value), expected);
  deepEqual(parsePlainValue(plainText(value)), value);
  deepEqual(parsePlainValue(plainText(value, "")), value);
}

function aTypedItemComesBackWhole(original) {
  deepEqual(parseItem(itemText(original, "typed"), "typed"), original);
}

function typedJsonIsReadOrRefused(text) {
  const read = unlessRefused(() => parseItem(text, "typed"));
  if (read) aTypedItemComesBackWhole(read);
}

const filterOn = (path) => expressionsOf({ key: [], filter: [[path, "exists", "S", ""]] });

function quotedNamesComeBackWhole(names) {
  const path = names.map((name) => JSON.stringify(name)).join("[0].");
  deepEqual(Object.values(filterOn(path).ExpressionAttributeNames ?? {}), names);
}

function noTextOfAPathReachesTheExpression(path) {
  const read = unlessRefused(() => filterOn(path), ["Error"]);
  if (read) match(read.FilterExpression, /^attribute_exists\((#n\d+|\[\d+\]|[.[])*\)$/);
}

function numbersCompareAsJavaScriptComparesThem([a, b]) {
  if (!isNumber(a) || !isNumber(b)) return;
  ok(!Number.isNaN(Number(a)));
  // Rounding may make two numbers equal, but never swaps them.
  if (Number(a) !== Number(b)) equal(compareNumbers(a, b), Number(a) < Number(b) ? -1 : 1);
}

function noDigitIsLost([whole, fraction]) {
  const [lower, higher] = [1, 2].map((last) => `${whole}.${fraction}${last}`);
  ok(isNumber(lower));
  deepEqual(parsePlainValue(`[${lower}]`), { L: [{ N: lower }] });
  equal(compareNumbers(lower, higher), -1);
  equal(compareNumbers(higher, `${whole}${fraction}2e-${`${fraction}`.length + 1}`), 0);
}

const CHECKS = [
  [edited(json), plainJsonReadsAsJavaScriptReadsIt],
  [item, aTypedItemComesBackWhole],
  [edited(fc.oneof(json, item.map(JSON.stringify))), typedJsonIsReadOrRefused],
  [few(anyText), quotedNamesComeBackWhole],
  [
    edited(few(fc.oneof(anyText, quoted)).map((names) => names.join("."))),
    noTextOfAPathReachesTheExpression,
  ],
  [fc.tuple(edited(number), edited(number)), numbersCompareAsJavaScriptComparesThem],
  [fc.tuple(digits, digits), noDigitIsLost],
];
const RUNS = 2000;

const seconds = Number(process.argv[2] ?? 0);
const deadline = Date.now() + seconds * 1000;
let runs = 0;
do {
  for (const [inputs, check] of CHECKS) {
    fc.assert(fc.property(inputs, check), { numRuns: RUNS, seed: seconds ? Date.now() : 1 });
    runs += RUNS;
  }
} while (Date.now() < deadline);
// scripts/fuzz looks for this line, which libFuzzer prints too.
console.log(`stat::number_of_executed_units: ${runs}`);
