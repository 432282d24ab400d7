// A network's defaults, and how well its codes are set apart.

/** @import { Analysis } from "../../api" */
import { json, path, send } from "../lib/api.js";
import { byId, counted, terms } from "../lib/dom.js";
import { fill, numberIn, objectIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { derive, network, state } from "../lib/state.js";
import { boundIn, describeBounds } from "./options.js";

/** @type {Job<Analysis>} */
const analysis = new Job("Analysing…", () => [state.revision]);

derive(
  () => [network()],
  () => {
    const { kind, defaults = {} } = network() ?? {};
    const within = describeBounds(defaults);
    const filtered = defaults.filter ? `, among the codes that pass ${JSON.stringify(defaults.filter)}` : "";
    const rule = within ? `A match lies ${within}` : "A match is nearer than something unrelated is likely to be";
    byId("network-rule", HTMLElement).textContent = `${rule}${filtered}.`;
    byId("networks-open", HTMLElement).dataset.kind = kind;
    fill({
      "default-radius": kind === "binary" ? defaults.max_distance : defaults.min_correlation,
      "default-chance": defaults.max_false_match,
      "default-filter": defaults.filter,
    });
  },
);

async function saveDefaults() {
  const target = network();
  if (!target) return;
  // The server replaces the defaults as a whole, so those that have no field here are sent back.
  const defaults = {
    ...target.defaults,
    ...boundIn(target, "default-radius"),
    max_false_match: numberIn("default-chance"),
    filter: objectIn("default-filter", "The filter"),
  };
  await send({ method: "PUT", path: path("networks", target.name), json: { defaults } });
}

/** @param {Analysis} figures */
function showAnalysis({ closest_pair: pair, min_distance: distance, correctable_bits: bits, exact }) {
  if (!pair) return terms({ "Closest two codes": "There are not two yet." });
  const apart = distance === null ? "" : `, ${counted(distance, "bit")} apart`;
  return terms({
    [exact ? "Closest two codes" : "Closest two codes in a sample"]: `${pair.join(" and ")}${apart}`,
    "Wrong bits that every code survives": exact && bits !== null && String(bits),
  });
}

derive(
  () => [analysis.value],
  () => byId("analysis", HTMLElement).replaceChildren(...(analysis.value ? [showAnalysis(analysis.value)] : [])),
);

onControls({
  "defaults-form": () => change(saveDefaults),
  analyse: () =>
    analysis.start(async (signal, show) => {
      show(await json({ method: "GET", path: path("networks", state.name, "analysis"), signal }));
    }),
});
