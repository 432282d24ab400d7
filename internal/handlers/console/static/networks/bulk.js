// Changes to many codes at once, other than uploads.

/** @import { Filter, Network, Pattern, Stored } from "../../api" */
import { json, path } from "../lib/api.js";
import { counted } from "../lib/dom.js";
import { numberIn, textIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { network, state } from "../lib/state.js";

/** @typedef {{ids: string[]} | {prefix?: string, filter?: Filter}} Selection */

const counting = new Job("Counting…");

/**
 * @param {number} length
 * @param {number} count
 */
export async function orthogonalCodes(length, count) {
  /** @type {{codes: Pattern[]}} */
  const { codes } = await json({ method: "POST", path: path("codebooks"), json: { length, count } });
  return codes;
}

/** @param {Selection} which */
export function deleteMany(which) {
  const route = path("networks", state.name, "codes", "delete");
  change(async () => {
    /** @type {{deleted: number}} */
    const { deleted } = await json({ method: "POST", path: route, json: which });
    return `Deleted ${counted(deleted, "code")}.`;
  });
}

/**
 * Asks the server how many codes would go, and deletes them if the user agrees to that number.
 * @param {Selection} which
 * @param {string} description Says which codes they are, as the end of a sentence.
 */
export function countAndDelete(which, description) {
  const route = path("networks", state.name, "codes", "delete");
  counting.start(async (signal) => {
    /** @type {{deleted: number}} */
    const { deleted } = await json({
      method: "POST",
      path: route,
      json: { ...which, dry_run: true },
      quiet: true,
      signal,
    });
    signal.throwIfAborted();
    if (deleted === 0) throw new Error(`There is no code${description}.`);
    if (confirm(`Delete ${counted(deleted, "code")}${description}?`)) deleteMany(which);
  });
}

async function addOrthogonal() {
  const route = path("networks", state.name, "codes");
  const codes = await orthogonalCodes(network()?.length ?? 0, numberIn("codebook-count") ?? 0);
  /** @type {Stored} */
  const { created, replaced } = await json({ method: "POST", path: route, json: { codes } });
  return `Added ${counted(created, "code")}.${replaced > 0 ? ` The other ${replaced} were there already.` : ""}`;
}

function deleteListed() {
  const ids = textIn("delete-ids").split("\n").filter(Boolean);
  countAndDelete({ ids }, ids.length === 1 ? " with that id" : ` with those ${counted(ids.length, "id")}`);
}

function deleteAll() {
  const route = path("networks", state.name);
  counting.start(async (signal) => {
    /** @type {Network} */
    const { name, count } = await json({ method: "GET", path: route, quiet: true, signal });
    signal.throwIfAborted();
    if (!confirm(`Delete the ${counted(count, "code")} in ${name}? Its settings stay.`)) return;
    change(async () => {
      /** @type {Stored} */
      const { deleted } = await json({ method: "PUT", path: `${route}/codes`, json: { codes: [] } });
      return `Deleted ${counted(deleted, "code")}.`;
    });
  });
}

onControls({
  "codebook-form": () => change(addOrthogonal),
  "delete-form": deleteListed,
  "codes-clear": deleteAll,
});
