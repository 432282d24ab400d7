// A filter on the metadata, as rows of conditions.

/** @import { Filter, Value } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
import { isObject } from "../lib/changes.js";
import { choiceControl, group, liftable, listControl, textControl, titled } from "../lib/controls.js";
import { nameControl, readValue, spellValue } from "../lib/metadata.js";

/** @typedef {{name?: string, test?: string, value?: string}} Condition */

/** @type {Record<string, string>} */
const tests = {
  is: "is",
  not: "is not",
  gte: "is at least",
  lte: "is at most",
  gt: "is more than",
  lt: "is less than",
  present: "is present",
  absent: "is absent",
};

/**
 * Reads the value of a condition. Whatever JSON would take for a number is one, 9.50 included, and keeps its digits.
 * @param {string} text
 * @returns {Value}
 */
function readOperand(text) {
  if (!/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(text)) return readValue(text);
  return JSON.rawJSON ? /** @type {Value} */ (JSON.rawJSON(text)) : Number(text);
}

/** @returns {Control<Condition>} */
function conditionControl() {
  const name = nameControl("Name in the metadata", { placeholder: "name", required: true });
  const choices = Object.entries(tests).map(([key, text]) => /** @type {[string, string]} */ ([text, key]));
  const test = choiceControl("Test", choices);
  const value = textControl("Value", { placeholder: "value" });
  /** @type {Control<Condition>} */
  const row = group({ name, test, value }, "row");
  const showValue = () => {
    value.element.hidden = test.read() === "present" || test.read() === "absent";
  };
  row.element.onchange = showValue;
  return {
    ...row,
    write: (condition) => {
      row.write(condition);
      showValue();
    },
  };
}

/**
 * Joins the conditions on one name. Several of "is" mean any of them, and all others must hold together.
 * @param {string} name
 * @param {Condition[]} conditions
 * @returns {Value}
 */
function join(name, conditions) {
  /** @type {Record<string, Value[]>} */
  const values = {};
  for (const { test = "is", value } of conditions) {
    if (test === "present" || test === "absent") {
      values.exists = [...(values.exists ?? []), test === "present"];
      continue;
    }
    if (value === undefined) throw new Error(`The condition on “${name}” needs a value.`);
    values[test] = [...(values[test] ?? []), readOperand(value)].flat();
  }
  const { is, not, ...single } = values;
  if (is && Object.keys(values).length > 1) throw new Error(`“${name}” cannot have both “is” and another test.`);
  if (is) return is;
  if (Object.values(single).some((list) => list.length !== 1)) throw new Error(`“${name}” has the same test twice.`);
  return { ...Object.fromEntries(Object.entries(single).map(([test, [value]]) => [test, value])), not };
}

/**
 * Splits what a filter asks of one name into conditions.
 * @param {string} name
 * @param {Value} asked
 * @returns {Condition[]}
 */
function split(name, asked) {
  return Object.entries(isObject(asked) ? asked : { is: asked }).flatMap(([test, given]) => {
    if (given === undefined) return [];
    if (test === "exists") return [{ name, test: given ? "present" : "absent" }];
    const values = Array.isArray(given) && given.length > 0 ? given : [given];
    return values.map((value) => ({ name, test, value: spellValue(value, readOperand) }));
  });
}

/**
 * Says what a filter asks, as in "year is at least 2020 and source is a or b".
 * @param {Filter} filter
 */
export function describeFilter(filter) {
  const clauses = Object.entries(filter).map(([name, asked]) => {
    const conditions = split(name, asked);
    if (conditions[0]?.test === "is") return `${name} is ${conditions.map(({ value }) => value).join(" or ")}`;
    return conditions.map(({ test = "", value = "" }) => `${name} ${tests[test]} ${value}`.trim()).join(" and ");
  });
  return clauses.join(" and ");
}

/** @returns {Control<Filter>} */
export function filterControl() {
  const list = listControl("condition", conditionControl);
  return {
    element: titled("Only codes whose metadata fits", list.element),
    read: () => {
      const conditions = list.read();
      if (!conditions) return undefined;
      const byName = Map.groupBy(conditions, ({ name = "" }) => name);
      return Object.fromEntries([...byName].map(([name, own]) => [name, join(name, own)]));
    },
    write: (filter = {}) => list.write(Object.entries(filter).flatMap(([name, asked]) => split(name, asked))),
  };
}

/**
 * Makes a filter for one request, which lies over the network's own. With no conditions it can lift that.
 * @returns {Control<Filter>}
 */
export function overridingFilterControl() {
  return liftable(filterControl(), {}, "Ignore the network's own filter");
}
