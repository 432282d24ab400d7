// Long tables: their start on the page, and the whole of them as a file.

/** @import { Cell } from "./dom.js" */
import { headsOf, hint, html, table } from "./dom.js";
import { save } from "./files.js";

const rowsShown = 200;
/** So few rows need no file. */
const fewRows = 5;

/**
 * @param {string} name Of the file, without its ending.
 * @param {Record<string, Cell>[]} rows
 */
export function listing(name, rows) {
  if (rows.length === 0) return [];
  const shown = html("div", { className: "listing", tabIndex: 0 }, table(rows.slice(0, rowsShown)));
  if (rows.length <= fewRows) return [shown];
  const onclick = () => save(new Blob([csv(rows)], { type: "text/csv" }), `${name}.csv`);
  const part = rows.length > rowsShown ? `These are the first ${rowsShown} of ${rows.length}. The file has all.` : "";
  return [
    shown,
    html("div", { className: "controls" }, html("button", { type: "button", onclick }, "Save as CSV"), hint(part)),
  ];
}

/** @param {Record<string, Cell>[]} rows */
function csv(rows) {
  const heads = headsOf(rows);
  const lines = [heads, ...rows.map((row) => heads.map((head) => row[head]))];
  // The byte-order mark tells a spreadsheet that the text is UTF-8.
  return `\ufeff${lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("")}`;
}

/** @param {Cell} cell */
function csvCell(cell = "") {
  const text = String(cell);
  // A spreadsheet would run such a text as a formula.
  const inert = /^\s*[=+\-@]/.test(text) && !/^-[\d.]+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
