// Changes to many codes at once, other than uploads.

/** @import { Filter, Pattern, Stored } from "../../api" */
import { json, path } from "../lib/api.js";
import { counted } from "../lib/dom.js";
import { fill, numberIn, textIn } from "../lib/fields.js";
import { onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { network, state } from "../lib/state.js";

/**
 * @param {number} length
 * @param {number} count
 */
export async function orthogonalCodes(length, count) {
  /** @type {{codes: Pattern[]}} */
  const { codes } = await json({ method: "POST", path: path("codebooks"), json: { length, count } });
  return codes;
}

/** @param {{ids: string[]} | {filter: Filter}} which */
export function deleteMany(which) {
  const route = path("networks", state.name, "codes", "delete");
  change(async () => {
    /** @type {{deleted: number}} */
    const { deleted } = await json({ method: "POST", path: route, json: which });
    return `Deleted ${counted(deleted, "code")}.`;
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
  if (!confirm(`Delete the codes of ${counted(ids.length, "id")}?`)) return;
  deleteMany({ ids });
  fill({ "delete-ids": "" });
}

function deleteAll() {
  if (!confirm(`Delete every code in ${state.name}? Its settings stay.`)) return;
  change(async () => {
    /** @type {Stored} */
    const { deleted } = await json({ method: "PUT", path: path("networks", state.name, "codes"), json: { codes: [] } });
    return `Deleted ${counted(deleted, "code")}.`;
  });
}

onControls({
  "codebook-form": () => change(addOrthogonal),
  "delete-form": deleteListed,
  "codes-clear": deleteAll,
});
