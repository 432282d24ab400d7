// Controls that hold a typed value, from which the larger forms are put together.

import { byId, html } from "./dom.js";
import { always, derive, render } from "./state.js";

/**
 * @template T
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => T | undefined} read Gives undefined if it is empty, and throws if what it holds makes no sense.
 * @property {(value: T | undefined) => void} write
 */

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} [properties]
 * @returns {Control<string>}
 */
export function textControl(label, properties = {}) {
  const input = html("input", { autocomplete: "off", autocapitalize: "none", spellcheck: false, ...properties });
  return {
    element: html("label", {}, html("span", {}, label), input),
    read: () => input.value.trim() || undefined,
    write: (value = "") => {
      input.value = value;
    },
  };
}

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} [properties]
 * @returns {Control<number>}
 */
export function numberControl(label, properties = {}) {
  const text = textControl(label, { type: "number", ...properties });
  return {
    element: text.element,
    read: () => (text.read() === undefined ? undefined : Number(text.read())),
    write: (value) => text.write(JSON.stringify(value)),
  };
}

/**
 * @template T
 * @param {string} label
 * @param {[text: string, value: T | undefined][]} choices The first is chosen at the start.
 * @returns {Control<T>}
 */
export function choiceControl(label, choices) {
  const select = html("select", {}, ...choices.map(([text]) => new Option(text)));
  return {
    element: html("label", {}, html("span", {}, label), select),
    read: () => choices[select.selectedIndex][1],
    write: (value) => {
      const index = choices.findIndex((choice) => choice[1] === value);
      select.selectedIndex = Math.max(0, index);
    },
  };
}

/**
 * Returns choices that are shown as they are spelt.
 * @param {string[]} names
 * @returns {[string, string][]}
 */
export function named(names) {
  return names.map((name) => [name, name]);
}

/**
 * Joins controls into one for an object, which leaves out those that are empty or hidden.
 * @template {object} T
 * @param {{[Key in keyof T]: Control<T[Key]>}} controls
 * @param {string} [className]
 * @returns {Control<Partial<T>>}
 */
export function group(controls, className = "fields") {
  const parts = Object.entries(/** @type {Record<string, Control<unknown>>} */ (controls));
  for (const [name, { element }] of parts) element.dataset.name = name;
  return {
    element: html("div", { className }, ...parts.map(([, { element }]) => element)),
    read: () => {
      const shown = parts.filter(([, { element }]) => !element.hidden);
      const given = shown.map(([name, control]) => [name, control.read()]).filter(([, value]) => value !== undefined);
      return given.length > 0 ? Object.fromEntries(given) : undefined;
    },
    write: (value) => {
      const values = new Map(Object.entries(value ?? {}));
      for (const [name, control] of parts) control.write(values.get(name));
    },
  };
}

/**
 * Makes a list whose rows the user adds and removes.
 * @template T
 * @param {string} noun What one row is.
 * @param {() => Control<T>} makeRow
 * @returns {Control<T[]>}
 */
export function listControl(noun, makeRow) {
  /** @type {Set<Control<T>>} */
  const rows = new Set();
  const list = html("ul");
  const add = html("button", { type: "button", className: "add" }, `Add a ${noun}`);

  /** @param {T} [value] */
  function addRow(value) {
    const row = makeRow();
    const remove = html("button", { type: "button", className: "quiet", ariaLabel: `Remove this ${noun}` }, "×");
    const item = html("li", {}, row.element, remove);
    remove.title = `Remove this ${noun}`;
    remove.onclick = () => {
      rows.delete(row);
      item.remove();
      add.focus();
      render();
    };
    row.write(value);
    rows.add(row);
    list.append(item);
    render();
    return item;
  }

  add.onclick = () => {
    const first = addRow().querySelector("input, summary");
    if (first instanceof HTMLElement) first.focus();
  };
  return {
    element: html("div", { className: "list" }, list, add),
    read: () => {
      const values = [...rows].map((row) => row.read()).filter((value) => value !== undefined);
      return values.length > 0 ? values : undefined;
    },
    write: (values = []) => {
      rows.clear();
      list.replaceChildren();
      for (const value of values) addRow(value);
    },
  };
}

/**
 * Adds a box to the control of an option, which sets aside the network's default while the control is empty.
 * @template T
 * @param {Control<T>} control
 * @param {T} none The value that sets the default aside.
 * @param {string} label
 * @returns {Control<T>}
 */
export function liftable({ element, read, write }, none, label) {
  const lift = html("input", { type: "checkbox" });
  return {
    element: html("div", { className: "liftable" }, element, html("label", { className: "inline lift" }, lift, label)),
    read: () => read() ?? (lift.checked ? none : undefined),
    write: (value) => {
      write(value);
      lift.checked = false;
    },
  };
}

/**
 * Puts a title over a control that has no label of its own.
 * @param {string} title
 * @param {...HTMLElement} elements
 */
export function titled(title, ...elements) {
  return html("div", { className: "titled", role: "group", ariaLabel: title }, html("span", {}, title), ...elements);
}

/**
 * Puts a control in the page. It is emptied when another network or recogniser is opened.
 * @template T
 * @param {string} id
 * @param {Control<T>} control
 */
export function mount(id, control) {
  byId(id, HTMLElement).append(control.element);
  derive(
    () => [],
    () => control.write(undefined),
  );
  return control;
}

/** @param {Element} field */
function isSet(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex > 0;
  if (!(field instanceof HTMLInputElement)) return false;
  return field.type === "checkbox" ? field.checked : field.value !== "";
}

// Options that are folded away still count, so their summary says when any is set.
always(() => {
  for (const options of document.querySelectorAll("details.options")) {
    options.classList.toggle("in-use", [...options.querySelectorAll("input, select")].some(isSet));
  }
});

// A browser cannot point at a wrong field that is folded away.
document.addEventListener(
  "invalid",
  ({ target }) => {
    const folded = target instanceof Element && target.closest("details");
    if (folded) folded.open = true;
  },
  true,
);
