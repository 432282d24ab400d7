// The sets of codes that lie near each other.

/** @import { ClusterLine } from "../../api" */
import { lines, path } from "../lib/api.js";
import { byId, counted, html } from "../lib/dom.js";
import { textIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { derive, network, state } from "../lib/state.js";
import { boundIn, describeBounds, overDefaults } from "./options.js";

const setsShown = 200;
const idsShown = 50;

/** @type {Job<{status: string, sets: string[][]}>} */
const duplicates = new Job("Finding duplicates…", () => [state.revision, textIn("duplicates-radius")]);

function find() {
  const target = network();
  if (!target) return;
  duplicates.start(async (signal, show) => {
    const bound = boundIn(target, "duplicates-radius");
    const within = describeBounds(overDefaults(target, bound));
    if (!within) throw new Error("First say how near two codes must be to count as duplicates.");
    const json = { ...bound, clusters: true };
    /** @type {AsyncGenerator<ClusterLine>} */
    const found = lines({ method: "POST", path: path("networks", target.name, "pairs"), json, signal });
    /** @type {string[][]} */
    const sets = [];
    for await (const line of found) {
      if (line.type === "progress") show({ status: `${Math.floor(100 * line.done)}% searched.`, sets: [] });
      if (line.type === "cluster" && sets.length < setsShown) sets.push(line.ids);
      if (line.type !== "end") continue;
      const part = line.clusters > sets.length ? ` These are the first ${sets.length}.` : "";
      show({ status: `${counted(line.clusters, "set")} of codes ${within}.${part}`, sets });
    }
  });
}

/** @param {string[]} ids */
function showSet(ids) {
  const rest = ids.length > idsShown ? `, and ${ids.length - idsShown} more` : "";
  return html("li", {}, ids.slice(0, idsShown).join(", ") + rest);
}

derive(
  () => [duplicates.value],
  () => {
    byId("duplicates-status", HTMLElement).textContent = duplicates.value?.status ?? "";
    byId("duplicates", HTMLElement).replaceChildren(...(duplicates.value?.sets ?? []).map(showSet));
  },
);

onControls({ "duplicates-form": find });
