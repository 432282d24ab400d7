// Metadata as rows of names and values, so that nobody has to write JSON.

/** @import { Metadata, Value } from "../../api" */
/** @import { Control } from "./controls.js" */
import { parseJSON } from "./api.js";
import { group, listControl, textControl, titled } from "./controls.js";

/**
 * Reads a typed value. It is text, unless it is a number, true, false or null as JSON would write it, or is
 * in JSON's quotes or brackets. So 007 and 1.10 keep their digits.
 * @param {string} text
 * @returns {Value}
 */
export function readValue(text) {
  try {
    /** @type {Value} */
    const value = parseJSON(text);
    return /^["[{]/.test(text) || JSON.stringify(value) === text ? value : text;
  } catch {
    return text;
  }
}

/**
 * Spells a value so that it reads back as itself.
 * @param {Value} value
 * @param {(text: string) => Value} [read]
 */
export function spellValue(value, read = readValue) {
  const plain = typeof value === "string" && /^\S(.*\S)?$/.test(value) && read(value) === value;
  return plain ? value : JSON.stringify(value);
}

/** @param {Metadata} [metadata] */
export function describeMetadata(metadata = {}) {
  const entries = Object.entries(metadata);
  return entries.map(([name, value]) => `${name}: ${spellValue(value)}`).join(", ");
}

/**
 * Makes a field for a name of the metadata, which suggests those of the codes in view.
 * @param {string} label
 * @param {Partial<HTMLInputElement>} [properties]
 */
export function nameControl(label, properties) {
  const control = textControl(label, properties);
  control.element.querySelector("input")?.setAttribute("list", "metadata-names");
  return control;
}

/** @returns {Control<{name?: string, value?: string}>} */
function entryControl() {
  const name = nameControl("Name", { placeholder: "name", required: true });
  return group({ name, value: textControl("Value", { placeholder: "value" }) }, "row");
}

/**
 * @param {string} title
 * @returns {Control<Metadata>}
 */
export function metadataControl(title) {
  const list = listControl("field", entryControl);
  /** @type {Metadata | undefined} */
  let written;
  let rowsWritten = "";
  return {
    element: titled(title, list.element),
    read: () => {
      const rows = list.read();
      // A field trims a name, so what has not been touched goes back as it came.
      if (JSON.stringify(rows) === rowsWritten) return written;
      if (!rows) return undefined;
      const twice = rows.find((row, i) => rows.findIndex(({ name }) => name === row.name) < i);
      if (twice) throw new Error(`The metadata has two fields called “${twice.name}”.`);
      return Object.fromEntries(rows.map(({ name = "", value = "" }) => [name, readValue(value)]));
    },
    write: (metadata) => {
      list.write(Object.entries(metadata ?? {}).map(([name, value]) => ({ name, value: spellValue(value) })));
      written = metadata;
      rowsWritten = JSON.stringify(list.read());
    },
  };
}
