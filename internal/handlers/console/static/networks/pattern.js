// Patterns, between the API's spellings and a number for each cell.

/** @import { Network, Pattern, Probe } from "../../api" */

/** @typedef {(number | null)[]} Cells A binary cell is 1 or -1; null is unknown. */

/**
 * @param {Pattern} pattern As the server spells it: hex or values.
 * @param {number} length
 * @returns {Cells}
 */
export function decode(pattern, length) {
  // A very long number has been kept as its digits.
  if (pattern.values) return pattern.values.map((value) => JSON.parse(JSON.stringify(value)));
  const bits = BigInt(`0x${pattern.hex}`).toString(2).padStart(length, "0");
  return Array.from(bits, (bit) => (bit === "1" ? 1 : -1));
}

/**
 * Returns the shortest spelling that can hold the cells.
 * @param {Cells} cells
 * @param {Network["kind"]} kind
 * @returns {Pattern}
 */
export function encode(cells, kind) {
  if (kind === "analogue") return { values: cells };
  const bits = cells.map((cell) => (cell === null ? "?" : Number(cell > 0))).join("");
  if (bits.includes("?")) return { bits };
  return {
    hex: BigInt(`0b${bits}`)
      .toString(16)
      .padStart(Math.ceil(bits.length / 4), "0"),
  };
}

/**
 * Returns the size of the largest cell, or 1 if all are 0 or unknown.
 * @param {Cells} cells
 */
export function peak(cells) {
  return cells.reduce((/** @type {number} */ most, cell) => Math.max(most, Math.abs(cell ?? 0)), 0) || 1;
}

/**
 * Reads what the user typed: a pattern a line, though one list of numbers may run over several.
 * @param {string} text
 * @param {string} spelling One of the API's, or empty to tell it from the text.
 * @param {Network} network
 * @returns {Probe[]}
 */
export function readPatterns(text, spelling, { length }) {
  const isOneList = spelling !== "id" && text.includes("\n") && listItems(text).length === length && /[,.[]/.test(text);
  const texts = isOneList ? [text] : text.split("\n").map((line) => line.trim());
  const patterns = texts.filter(Boolean).map((typed) => {
    const unquoted = spelling === "id" ? typed : typed.replace(/^["']|["']$/g, "");
    const key = spelling || guessSpelling(unquoted, length);
    return key === "values" ? { values: listItems(unquoted).map(readNumber) } : { [key]: unquoted };
  });
  if (patterns.length === 0) throw new Error("First type or paste a hash, or a list of numbers.");
  return patterns;
}

/** @param {string} text */
function listItems(text) {
  return text.split(/[\s,;[\]]+/).filter(Boolean);
}

/** @param {string} item */
function readNumber(item) {
  if (item === "null" || item === "?") return null;
  if (!Number.isFinite(Number(item))) throw new Error(`“${item.slice(0, 30)}” is not a number.`);
  return Number(item);
}

/**
 * @param {string} text
 * @param {number} length
 */
function guessSpelling(text, length) {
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
