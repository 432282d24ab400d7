// Reading and filling the page's fields.

import { render } from "./state.js";

/** @param {string} id */
function field(id) {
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
 * Returns all that a form holds as one text, to be a cause of what comes from it.
 * @param {HTMLFormElement} form
 */
export function contentsOf(form) {
  const fields = [...form.querySelectorAll("select, textarea, input:not([type=file])")];
  const contents = fields.map((element) => {
    if (element.matches("[type=checkbox]:not(:checked)")) return null;
    return "value" in element && String(element.value).trim();
  });
  return JSON.stringify(contents);
}

/**
 * Fills fields, and empties those whose value is undefined.
 * @param {Record<string, string | number | undefined>} values By id.
 */
export function fill(values) {
  for (const [id, value] of Object.entries(values)) field(id).value = String(value ?? "");
  render();
}
