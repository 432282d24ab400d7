// Patterns, between the API's spellings and a number for each cell.

/** @import { Network, Pattern } from "../../api" */

/** @typedef {(number | null)[]} Cells A binary cell is 1 or -1; null is unknown. */

/**
 * @param {Pattern} pattern As the server spells it: hex or values.
 * @param {number} length
 * @returns {Cells}
 */
export function decode(pattern, length) {
  if (pattern.values) return pattern.values;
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
