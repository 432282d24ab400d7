// Reading and filling the page's fields.

import { parseJSON } from "./api.js";

/** @param {string} id */
export function field(id) {
  const found = document.getElementById(id);
  if (found instanceof HTMLInputElement || found instanceof HTMLTextAreaElement || found instanceof HTMLSelectElement) {
    return found;
  }
  throw new Error(`The page has no field called ${id}.`);
}

/** @param {string} id */
export function textIn(id) {
  return field(id).value.trim();
}

/**
 * Returns a field's number, or undefined if it is empty.
 * @param {string} id
 */
export function numberIn(id) {
  return textIn(id) === "" ? undefined : Number(textIn(id));
}

/**
 * Returns a field's JSON object, or undefined if it is empty.
 * @param {string} id
 * @param {string} what Names the field in an error.
 * @returns {object | undefined}
 */
export function objectIn(id, what) {
  if (textIn(id) === "") return undefined;
  try {
    const value = parseJSON(textIn(id));
    if (value instanceof Object && !Array.isArray(value)) return value;
  } catch {
    // The example says more than the parser's complaint would.
  }
  throw new Error(`${what} must be written as JSON, such as ${field(id).getAttribute("placeholder")}`);
}

/**
 * Fills fields. Objects are written as JSON, and what is undefined as nothing.
 * @param {Record<string, string | number | object | undefined | null>} values By id.
 */
export function fill(values) {
  for (const [id, value] of Object.entries(values)) {
    field(id).value = value instanceof Object ? JSON.stringify(value) : String(value ?? "");
  }
}
