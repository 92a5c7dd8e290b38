import { deepEqual, equal, notEqual, ok, throws } from "node:assert/strict";
import { test } from "node:test";

import { expressionsOf, isSelect } from "../../src/console/find/search.js";
import { valueText } from "../../src/console/ui/format.js";
import { briefKeyText } from "../../src/console/ui/keys.js";
import { commonElements } from "../../src/console/values/alignment.js";
import { csvLines } from "../../src/console/values/csv.js";
import { compare, mostTelling } from "../../src/console/values/difference.js";
import { itemText, parseItem } from "../../src/console/values/item_json.js";

const DIGITS = "12345678901234567890123456789012345678";
const range = (length) => Array.from({ length }, (_, index) => index);
const list = (numbers) => ({ L: numbers.map((number) => ({ N: String(number) })) });
const shown = (before, after) => mostTelling(compare(before, after, []), 500);
const changes = (before, after) =>
  shown(before, after)
    .filter((row) => row.change !== "same")
    .map((row) => `${row.change} ${row.path} ${row.after ?? row.before}`);

test("only the members that came or went are marked in a set", () => {
  deepEqual(changes({ s: { SS: ["b", "d"] } }, { s: { SS: ["a", "b", "d", "e"] } }), [
    'added s <<"a", "e">>',
  ]);
  deepEqual(changes({ s: { NS: ["1", "2"] } }, { s: { NS: ["2", "3"] } }), [
    "removed s <<1>>",
    "added s <<3>>",
  ]);
});

test("a list's elements are matched by value, and hide no other change", () => {
  const before = { q: list(range(600)), z: { N: "1" } };
  const after = { q: list(range(600).slice(1)), z: { N: "2" } };
  deepEqual(changes(before, after), ["removed q[0] 0", "changed z 2"]);
  deepEqual(changes({ q: list([1, 2, 3]) }, { q: list([0, 1, 9, 3]) }), [
    "added q[0] 0",
    "changed q[2] 9",
  ]);
  deepEqual(changes({ q: list([]) }, { q: { M: {} } }), ["changed q {}"]);
});

test("the alignment is a longest common subsequence of every pair of short lists", () => {
  const lists = range(63).map((number) => [...(number + 1).toString(2).slice(1)]);
  const longest = (a, b) => {
    if (a.length === 0 || b.length === 0) return 0;
    if (a[0] === b[0]) return 1 + longest(a.slice(1), b.slice(1));
    return Math.max(longest(a.slice(1), b), longest(a, b.slice(1)));
  };
  for (const a of lists) {
    for (const b of lists) {
      const pairs = commonElements(a, b);
      equal(pairs.length, longest(a, b));
      ok(pairs.every(([x, y]) => x in a && a[x] === b[y]));
    }
  }
});

test("a large attribute hides no other", () => {
  const paths = (...images) => shown(...images).map((row) => row.path);
  deepEqual(paths(undefined, { a: list(range(768)), z: { N: "1" } }), ["a[0…767]", "z"]);
  const wide = { M: Object.fromEntries(range(900).map((n) => [`k${n}`, { N: "1" }])) };
  equal(paths(undefined, { a: wide, z: { N: "1" } }).at(-1), "z");
  const [old, next] = [0, 5000].map((base) => list(range(2000).map((n) => n + base)));
  equal(paths({ a: old, z: { N: "1" } }, { a: next, z: { N: "2" } }).at(-1), "z");
});

test("number sets sort by value, to the last digit", () => {
  const sorted = ["-10", "-2.5", "0.001", "9", "10", DIGITS, `${DIGITS.slice(0, -1)}9`];
  equal(valueText({ NS: [...sorted].reverse() }), `<<${sorted.join(", ")}>>`);
});

test("long keys that differ only in the middle look different", () => {
  const brief = (middle) =>
    briefKeyText({ id: { S: `${"x".repeat(99)}${middle}${"x".repeat(99)}` } }, ["id"]);
  notEqual(brief("a"), brief("b"));
});

test("both notations keep every digit and every name", () => {
  const text = `{"n": ${DIGITS}, "__proto__": {"a\\"]": [-0.${DIGITS}, 1E+125, "", false, null, {}]}}`;
  const item = parseItem(text, "plain");
  deepEqual(item.n, { N: DIGITS });
  deepEqual(Object.keys(item), ["n", "__proto__"]);
  equal(itemText(item, "plain").replace(/\s/g, ""), text.replace(/\s/g, ""));
  deepEqual(parseItem(itemText(item, "typed"), "typed"), item);
  deepEqual(parseItem(`\ufeff{"n": {"N": ${DIGITS}}, "s": {"NS": [1, "2"]}}\r\n`, "typed"), {
    n: { N: DIGITS },
    s: { NS: ["1", "2"] },
  });
});

test("JSON that would lose something is refused", () => {
  throws(() => parseItem('{"a": 1, "a": 2}', "plain"), /"a" is given twice/);
  throws(() => parseItem("[1]", "plain"), /is a JSON object/);
  throws(() => parseItem('{"a": 1,}', "plain"), SyntaxError);
  for (const value of ["1", '{"S": 1}', '{"S": "a", "N": "1"}', '{"SS": [1]}', "{}"]) {
    throws(() => parseItem(`{"a": ${value}}`, "typed"), /not a typed value/);
  }
  throws(() => itemText({ a: { L: [{ SS: ["x"] }] } }, "plain"), /sets or binary/);
});

test("no cell of a CSV file can become a formula", () => {
  const cell = (value) => csvLines([{ a: value }], ["a"])[1].trimEnd();
  for (const S of ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"]) {
    equal(cell({ S }), `"'${S}"`);
  }
  equal(cell({ S: "a;=1" }), `"a;'=1"`);
  equal(cell({ S: 'a,"b"' }), '"a,""b"""');
  equal(cell({ N: `-${DIGITS}` }), `-${DIGITS}`);
  deepEqual(csvLines([{}], ["=a", "constructor"]), [`"'=a","constructor"\r\n`, ",\r\n"]);
});

test("a search's names and values are all placeholders", () => {
  const key = [["a.b", "between", "N", "1", DIGITS]];
  const filter = [['to."x.y"[2]', "begins with", "S", ") OR ("]];
  deepEqual(expressionsOf({ key, filter }), {
    KeyConditionExpression: "#n0 BETWEEN :v0 AND :v1",
    FilterExpression: "begins_with(#n1.#n2[2], :v2)",
    ExpressionAttributeNames: { "#n0": "a.b", "#n1": "to", "#n2": "x.y" },
    ExpressionAttributeValues: { ":v0": { N: "1" }, ":v1": { N: DIGITS }, ":v2": { S: ") OR (" } },
  });
  throws(() => expressionsOf({ key: [["n", "=", "N", "1,5"]], filter: [] }), /n needs a number/);
  deepEqual(["-- a\n Select 1", "-- select\nDELETE", "selected"].map(isSelect), [
    true,
    false,
    false,
  ]);
});

test("a quoted name in a path may hold any character, and a bad escape is named", () => {
  const filterOn = (path) => expressionsOf({ key: [], filter: [[path, "exists", "S", ""]] });
  deepEqual(filterOn('"a\u2028b"').ExpressionAttributeNames, { "#n0": "a\u2028b" });
  throws(() => filterOn('"C:\\dir"'), /The name "C:\\dir" needs a closing quote/);
  throws(() => filterOn('"C:\\"'), /needs a closing quote/);
});
