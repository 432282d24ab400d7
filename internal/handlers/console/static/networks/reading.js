// Reading the patterns that the user types or pastes.

/** @import { Network, Probe } from "../../api" */

/** @typedef {{name: string, probe: Probe}} Line A pattern, and its name or else its text. */

export const spellings = ["values", "hex", "bits", "integer", "base64", "float32"];

/**
 * Reads a pattern a line, though one list of numbers may run over several. As in a file of codes,
 * each of several lines may be a name and a pattern, under a header that names the spelling.
 * @param {string} text
 * @param {string} spelling One of the API's, "id", or empty to tell it from the text.
 * @param {Network} network
 * @returns {Line[]}
 */
export function readLines(text, spelling, { length }) {
  const isOneList = spelling !== "id" && isList(text, length);
  const texts = (isOneList ? [text] : text.split("\n")).map((line) => line.trim()).filter(Boolean);
  if (texts.length === 0) throw new Error("First type or paste a hash, or a list of numbers.");
  if (spelling === "id") return texts.map((id) => ({ name: id, probe: { id } }));
  const rows = texts.map((line) => (texts.length > 1 ? splitName(line, length) : unnamed(line)));
  const heading = rows[0].pattern.toLowerCase();
  const hasHeader = rows.length > 1 && spellings.includes(heading);
  const given = spelling || (hasHeader ? heading : "");
  return rows.slice(hasHeader ? 1 : 0).map(({ name, pattern }) => ({
    name,
    probe: readPattern(pattern, given || guessSpelling(pattern, length)),
  }));
}

/**
 * @param {string} text
 * @param {string} spelling
 * @returns {Probe}
 */
export function readPattern(text, spelling) {
  return spelling === "values" ? { values: listItems(text).map(readNumber) } : { [spelling]: text };
}

/**
 * Tells whether a text is as many numbers as a code has, and not so many hashes of only digits.
 * @param {string} text
 * @param {number} length
 */
function isList(text, length) {
  const items = listItems(text);
  return items.length === length && /[,.[]/.test(text) && items.every(isNumber);
}

/**
 * @param {string} line
 * @param {number} length
 */
function splitName(line, length) {
  const cells = line.split(/[,;\t]/).map(unquote);
  if (cells.length === 2 && !isList(line, length)) return { name: cells[0], pattern: cells[1] };
  return unnamed(line);
}

/** @param {string} line */
function unnamed(line) {
  return { name: line, pattern: unquote(line) };
}

/** @param {string} text */
function unquote(text) {
  return text.trim().replace(/^["']|["']$/g, "");
}

/** @param {string} text */
function listItems(text) {
  return text.split(/[\s,;[\]]+/).filter(Boolean);
}

/** @param {string} item */
function isNumber(item) {
  return item === "null" || item === "?" || Number.isFinite(Number(item));
}

/** @param {string} item */
function readNumber(item) {
  if (!isNumber(item)) throw new Error(`“${item.slice(0, 30)}” is not a number.`);
  return item === "null" || item === "?" ? null : Number(item);
}

/**
 * @param {string} text
 * @param {number} length
 */
export function guessSpelling(text, length) {
  if (/[\s,;[.]/.test(text)) return "values";
  if (/^[01?]+$/.test(text) && (text.length === length || text.includes("?"))) return "bits";
  if (/^-?(0|[1-9]\d*)$/.test(text) && length <= 64 && !(text.length === Math.ceil(length / 4) && text[0] !== "-")) {
    return "integer";
  }
  const bytes = Math.floor((text.replace(/=+$/, "").length * 3) / 4);
  if (/^(0x)?[0-9a-f]+$/i.test(text)) return "hex";
  if (bytes === 4 * length) return "float32";
  return bytes === Math.ceil(length / 8) ? "base64" : "hex";
}
