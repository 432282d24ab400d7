// Seeded trials of every model over rising noise, plotted as they arrive.

/** @import { Level, SimulationLine } from "../../api" */
/** @import { Series } from "../lib/plot.js" */
import { lines, path } from "../lib/api.js";
import { group, mount, numberControl, textControl } from "../lib/controls.js";
import { byId, counted, messageOf, percent } from "../lib/dom.js";
import { contentsOf, textIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { listing } from "../lib/listing.js";
import { Plot } from "../lib/plot.js";
import { derive, network, state } from "../lib/state.js";
import { overridingFilterControl } from "./filter.js";
import { models, ownParameters } from "./models.js";
import { ruleControls } from "./options.js";
import { readNumbers } from "./pattern.js";

/** @typedef {{label: string, levels: Level[], failure?: string}} Curve */

const method =
  "at each level, judged as Recall judges them. Unless a radius or a chance is set, " +
  "only three_layer refuses a doubtful answer. Curves that agree hide each other.";
/** @type {Record<string, string>} */
const axisLabels = {
  flip: "Share of positions flipped",
  erase: "Share of positions hidden",
  gaussian: "Standard deviation of the noise",
};

const form = byId("simulation-form", HTMLFormElement);
const plot = new Plot("simulation-plot");
const settings = mount(
  "simulation-options",
  group({
    levels: textControl("Levels of noise", { placeholder: "such as 0.1, 0.2, 0.3" }),
    trials: numberControl("Trials at each level", { min: "1", max: "100000", placeholder: "100" }),
    seed: numberControl("Seed", { placeholder: "0" }),
    ...ruleControls(),
    filter: overridingFilterControl(),
  }),
);

/** @type {Job<{curves: Curve[], whole?: boolean}>} */
const simulation = new Job("Simulating…", () => [state.revision, contentsOf(form), ownParameters()]);

function simulate() {
  const route = path("networks", state.name, "simulations");
  if (network()?.count === 0) throw new Error("There are no codes to send through the noise yet.");
  simulation.start(async (signal, show) => {
    const { levels, ...rest } = settings.read() ?? {};
    const asked = {
      noise: textIn("simulation-noise"),
      levels: levels && readNumbers(levels),
      ...rest,
    };
    /** @type {Curve[]} */
    const curves = [];
    for (const { label, dynamics } of models()) {
      /** @type {Curve} */
      const curve = { label, levels: [] };
      curves.push(curve);
      /** @type {AsyncGenerator<SimulationLine>} */
      const stream = lines({ method: "POST", path: route, json: { ...asked, dynamics }, signal });
      try {
        for await (const line of stream) {
          if (line.type === "level") curve.levels.push(line);
          show({ curves });
        }
      } catch (error) {
        // One model may refuse a network, as too large, that the others serve.
        signal.throwIfAborted();
        curve.failure = messageOf(error);
      }
    }
    if (curves.every(({ failure }) => failure)) throw new Error(curves[0].failure);
    show({ curves, whole: true });
  });
}

/**
 * @param {Curve} curve
 * @param {number} colour
 * @returns {Series}
 */
function seriesOf({ label, levels }, colour) {
  const rising = levels.toSorted((a, b) => a.level - b.level);
  return { name: label, style: "line", colour, runs: [rising.map(({ level, recalled }) => [level, 100 * recalled])] };
}

/** @param {Curve} curve */
function rowsOf({ label, levels }) {
  return levels.map(({ level, trials, recalled, outcomes, iterations }) => {
    const refused = outcomes.no_match ?? 0;
    const unstored = (outcomes.spurious ?? 0) + (outcomes.inverted ?? 0);
    const unsettled = (outcomes.oscillating ?? 0) + (outcomes.max_iterations ?? 0);
    return {
      Model: label,
      Noise: level,
      Recalled: percent(recalled),
      Refused: refused,
      "Wrong code": Math.round(trials * (1 - recalled)) - refused - unstored - unsettled,
      "Not a stored code": unstored,
      "Never settled": unsettled,
      "Median iterations": iterations?.median,
    };
  });
}

derive(
  () => [simulation.value, simulation.busy],
  () => {
    const { curves = [], whole } = simulation.value ?? {};
    const [first] = curves.flatMap(({ levels }) => levels);
    byId("simulation", HTMLElement).hidden = !first;
    const x = { label: axisLabels[textIn("simulation-noise")] };
    plot.show(first && { x, y: { label: "Recalled, %", range: [0, 100] }, series: curves.map(seriesOf) });
    const unfinished = simulation.busy ? "Running…" : "Stopped before the end.";
    const status = whole ? `${counted(first.trials, "trial")} ${method}` : unfinished;
    const failures = curves.flatMap(({ label, failure }) => (failure ? [`${label}: ${failure}`] : []));
    byId("simulation-status", HTMLElement).textContent = [status, ...failures].join(" ");
    byId("simulation-figures", HTMLElement).replaceChildren(...listing("simulation", curves.flatMap(rowsOf)));
  },
);

onControls({ "simulation-form": simulate });
