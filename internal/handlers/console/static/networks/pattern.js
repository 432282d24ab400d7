// Patterns, between the API's spellings and a number for each cell.

/** @import { Network, Pattern } from "../../api" */

/** @typedef {(number | null)[]} Cells A binary cell is 1 or -1, or in a probe a signed confidence; null is unknown. */

export const spellings = ["values", "hex", "bits", "integer", "base64", "float32"];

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
  const isGraded = cells.some((cell) => cell !== null && Math.abs(cell) !== 1);
  if (kind === "analogue" || isGraded) return { values: cells };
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
 * Returns a pattern's spelling, and its text as a user would type it.
 * @param {Pattern} pattern
 */
export function spell(pattern) {
  if (pattern.values)
    return { spelling: "values", text: pattern.values.map((value) => JSON.stringify(value)).join(", ") };
  const [[spelling, text]] = Object.entries(pattern);
  return { spelling, text: String(text) };
}

/**
 * Reads one pattern that was typed in a spelling. The server checks all but a list, which has to become JSON here.
 * @param {string} text
 * @param {string} spelling
 * @returns {Pattern}
 */
export function readPattern(text, spelling) {
  return spelling === "values" ? { values: readNumbers(text) } : { [spelling]: text };
}

/** @param {string} text */
export function readNumbers(text) {
  const items = text.split(/[\s,;[\]]+/).filter(Boolean);
  const stray = items.find((item) => !Number.isFinite(Number(item)));
  if (stray) throw new Error(`“${stray.slice(0, 30)}” is not a number.`);
  return items.map(Number);
}
