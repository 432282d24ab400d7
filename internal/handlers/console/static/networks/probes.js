// What the user gives to look up, and the calls that send it. The server reads text and files, as it does for uploads.

/** @import { Options } from "../../api" */
/** @import { Call } from "../lib/api.js" */
import { path, query } from "../lib/api.js";
import { tableBody } from "../lib/files.js";
import { state } from "../lib/state.js";

/**
 * One of the first three is given.
 * @typedef {object} Probes
 * @property {string} [text] A table, as a file might hold.
 * @property {File} [file]
 * @property {string[]} [lines] Each is one probe and nothing else, so they go as JSON, which is plainer in a command.
 * @property {string} [spelling] That of lines may be "id". Without one, the server tells it from the text or the file.
 */

/** A longer line does not serve as the name of its answer. A hash of 256 bits just fits. */
const longestName = 64;

/**
 * @param {Probes} probes
 * @param {"batch" | "vote" | "trace" | undefined} kind With none, it is a plain recall of one probe.
 * @param {Options} [options]
 * @returns {Call}
 */
export function recallOf({ text, file, lines, spelling }, kind, options) {
  const route = path("networks", state.name, "recall", ...(kind ? [kind] : []));
  if (lines && spelling) {
    const probes = lines.map((line) => ({ [spelling]: line }));
    const given = kind === "batch" || kind === "vote" ? { probes } : { probe: probes[0] };
    return { method: "POST", path: route, json: { ...given, ...options } };
  }
  const parameters = query({ spelling, options: JSON.stringify(options) });
  return { method: "POST", path: route + parameters, ...(file ? tableBody(file) : { text }) };
}

/** @param {string} text */
function linesOf(text) {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter(Boolean);
}

/**
 * Names each result by its row's own name, or else by its line if that is short, or else by its place.
 * @param {Probes} probes
 * @param {{name?: string}[]} results
 */
export function namesOf({ text = "", lines = linesOf(text), spelling }, results) {
  const areShort = spelling === "id" || lines.every((line) => line.length <= longestName);
  const fit = lines.length === results.length && areShort;
  return results.map(({ name }, i) => name ?? (fit ? lines[i] : `pattern ${i + 1}`));
}

/**
 * Returns the spelling of hashes that are pasted with no header, where a table would need one.
 * @param {string[]} lines
 * @param {number} length Of the network's codes.
 */
function spellingOf(lines, length) {
  const all = (/** @type {RegExp} */ pattern) => lines.every((line) => pattern.test(line));
  const base64Of = (/** @type {number} */ bytes) => new RegExp(`^[\\w+/-]{${Math.ceil((4 * bytes) / 3)}}={0,2}$`);
  if (all(new RegExp(`^[01?]{${length}}$`))) return "bits";
  if (all(new RegExp(`^[0-9a-f]{${Math.ceil(length / 4)}}$`, "i"))) return "hex";
  if (length <= 64 && all(/^-?[1-9]\d*$/)) return "integer";
  // Hex of the wrong length is a mistake, and must be refused as one.
  if (all(/^(0x)?[0-9a-f]+$/i)) return undefined;
  if (all(base64Of(4 * length))) return "float32";
  return all(base64Of(Math.ceil(length / 8))) ? "base64" : undefined;
}

/**
 * @param {string} text
 * @param {string | undefined} chosen The spelling, if the user chose one.
 * @param {number} length Of the network's codes.
 * @returns {Probes}
 */
export function typedProbes(text, chosen, length) {
  const lines = linesOf(text);
  if (chosen === "id") return { lines, spelling: chosen };
  const seen = spellingOf(lines, length);
  return seen && (chosen ?? seen) === seen ? { lines, spelling: seen } : { text, spelling: chosen };
}
