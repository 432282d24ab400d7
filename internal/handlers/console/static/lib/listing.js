// Long tables: their start on the page, and the whole of them as a file.

/** @import { Cell } from "./dom.js" */
import { counted, headsOf, hint, html, table } from "./dom.js";
import { save } from "./files.js";
import { act, Job } from "./jobs.js";
import { state } from "./state.js";

/** @typedef {Record<string, Cell>} Row */

const rowsShown = 200;
/** A browser can keep a blob on disk, so a file is put together from blobs of this many rows. */
const rowsInBlob = 20_000;

const saving = new Job("Making the file…", () => [state.revision]);

/**
 * @param {string} name Of the file, without its ending.
 * @param {Row[]} rows
 * @param {(signal: AbortSignal) => AsyncIterable<Row>} [fetchAll] Gives every row, if those are only the first.
 */
export function listing(name, rows, fetchAll) {
  if (rows.length === 0) return [];
  const shown = html("div", { className: "listing", tabIndex: 0 }, table(rows.slice(0, rowsShown)));
  const saveAll = () =>
    saving.start(async (signal) => save(await csv(headsOf(rows), fetchAll?.(signal) ?? rows), `${name}.csv`));
  const button = html("button", { type: "button", onclick: () => act(saveAll) }, "Save as CSV");
  const total = fetchAll ? "rows" : `of ${counted(rows.length, "row")}`;
  const part = rows.length > rowsShown ? `These are the first ${rowsShown} ${total}. The file has all.` : "";
  return [shown, html("div", { className: "controls" }, button, hint(part))];
}

/**
 * @param {string[]} heads
 * @param {Iterable<Row> | AsyncIterable<Row>} rows
 */
async function csv(heads, rows) {
  /** @type {Blob[]} */
  const blobs = [];
  // The byte-order mark tells a spreadsheet that the text is UTF-8.
  let text = `\ufeff${csvLine(heads)}`;
  let count = 0;
  for await (const row of rows) {
    text += csvLine(heads.map((head) => row[head]));
    count++;
    if (count % rowsInBlob === 0) {
      blobs.push(new Blob([text]));
      text = "";
    }
  }
  return new Blob([...blobs, text], { type: "text/csv" });
}

/** @param {Cell[]} cells */
function csvLine(cells) {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

/** @param {Cell} cell */
function csvCell(cell = "") {
  const text = String(cell);
  // A spreadsheet would run such a text as a formula.
  const inert = /^\s*[=+\-@]/.test(text) && !/^-[\d.]+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
