// Turns what the user asked for into a request.

import { nameText } from "../ui/format.js";
import { parsePlainValue } from "../values/item_json.js";
import { isNumber } from "../values/numbers.js";

/** @typedef {[name: string, operator: string, type: string, value: string, upper?: string]} Condition */

/**
 * @typedef {object} Search
 * @property {string} mode scan, query, get or partiql
 * @property {string} index
 * @property {Condition[]} key
 * @property {Condition[]} filter
 * @property {string} order "desc", or empty
 * @property {string} sql
 */

export const SORT_OPERATORS = ["=", "<", "<=", ">", ">=", "between", "begins with"];
export const FILTER_OPERATORS = [...SORT_OPERATORS, "<>", "contains", "exists", "does not exist"];

/** @param {Table} table */
export const indexesOf = (table) => [
  ...(table.GlobalSecondaryIndexes ?? []),
  ...(table.LocalSecondaryIndexes ?? []),
];

/** @type {(table: Table, index: string) => KeySchema} */
export function schemaOf(table, index) {
  const found = index ? indexesOf(table).find((one) => one.IndexName === index) : table;
  if (!found) throw new Error(`The table has no index named ${nameText(index)}.`);
  return found.KeySchema;
}

/** @type {(table: Table, name: string) => string} */
export const typeOfKey = (table, name) =>
  table.AttributeDefinitions.find((one) => one.AttributeName === name)?.AttributeType ?? "S";

/** Anything else is taken for a write, which a link never runs. @param {string} statement */
export const isSelect = (statement) => /^\s*(?:--[^\r\n]*\r?\n\s*)*select\b/i.test(statement);

/** @type {(name: string, type: string, text: string) => AttributeValue} */
function typed(name, type, text) {
  if (type === "S") return { S: text };
  if (type === "B") return { B: text.trim() };
  if (type === "N" && isNumber(text.trim())) return { N: text.trim() };
  try {
    if (type === "JSON") return parsePlainValue(text);
  } catch {
    // The message below names the attribute, which the parser's would not.
  }
  const expected = type === "N" ? "a number" : 'JSON, such as true, null or ["a"]';
  throw new Error(`${nameText(name)} needs ${expected}, not ${JSON.stringify(text)}.`);
}

/** @param {string} quoted */
function unquoted(quoted) {
  try {
    return JSON.parse(quoted);
  } catch {
    throw new Error(
      `The name ${quoted} needs a closing quote, and each backslash written as \\\\.`,
    );
  }
}

/** @type {(key: Condition[]) => Item} */
export const keyFrom = (key) =>
  Object.fromEntries(key.map(([name, , type, value]) => [name, typed(name, type, value)]));

/**
 * The expressions of a Query or a Scan. All of the user's text goes in as placeholders.
 * @param {Pick<Search, "key" | "filter">} search
 */
export function expressionsOf({ key, filter }) {
  /** @type {Record<string, string>} */
  const names = {};
  /** @type {Item} */
  const values = {};

  /** @param {string} name */
  function nameFor(name) {
    const placeholder = `#n${Object.keys(names).length}`;
    names[placeholder] = name;
    return placeholder;
  }

  /** A path such as a.b[0]. A name with a dot or a bracket goes in quotes. @param {string} path */
  function pathFor(path) {
    return path.trim().replace(/"(?:[^"\\]|\\.)*"|\[\d+\]|[^.[]+/g, (part) => {
      if (part.startsWith("[")) return part;
      return nameFor(part.startsWith('"') ? unquoted(part) : part);
    });
  }

  /** @type {(subject: string, condition: Condition) => string} */
  function clause(subject, [name, operator, type, value, upper = ""]) {
    /** @param {string} text */
    function operand(text) {
      const placeholder = `:v${Object.keys(values).length}`;
      values[placeholder] = typed(name, type, text);
      return placeholder;
    }
    if (!FILTER_OPERATORS.includes(operator)) throw new Error(`${operator} is not a comparison.`);
    if (operator === "exists") return `attribute_exists(${subject})`;
    if (operator === "does not exist") return `attribute_not_exists(${subject})`;
    if (operator === "between") return `${subject} BETWEEN ${operand(value)} AND ${operand(upper)}`;
    if (/^\w/.test(operator)) return `${operator.replace(" ", "_")}(${subject}, ${operand(value)})`;
    return `${subject} ${operator} ${operand(value)}`;
  }

  /** @type {(conditions: Condition[], subjectFor: (name: string) => string) => string | undefined} */
  const all = (conditions, subjectFor) =>
    conditions.map((one) => clause(subjectFor(one[0]), one)).join(" AND ") || undefined;

  return {
    KeyConditionExpression: all(key, nameFor),
    FilterExpression: all(filter, pathFor),
    ExpressionAttributeNames: Object.keys(names).length > 0 ? names : undefined,
    ExpressionAttributeValues: Object.keys(values).length > 0 ? values : undefined,
  };
}
