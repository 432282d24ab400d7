// Seeded trials of every model over rising noise, plotted as they arrive.

/** @import { SimulationLine } from "../../api" */
/** @import { Point, Series } from "../lib/plot.js" */
import { lines, path } from "../lib/api.js";
import { byId, messageOf } from "../lib/dom.js";
import { textIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { Plot } from "../lib/plot.js";
import { derive, network, state } from "../lib/state.js";
import { models } from "./models.js";

const trials = 100;
const method =
  `${trials} trials at each level, judged as Recall judges them: three_layer refuses a doubtful answer, ` +
  "and the others do not. Curves that agree hide each other.";
/** @type {Record<string, string>} */
const axisLabels = {
  flip: "Share of positions flipped",
  erase: "Share of positions hidden",
  gaussian: "Standard deviation of the noise",
};

const plot = new Plot("simulation-plot");

/** @type {Job<{series: Series[], notes: string[], whole?: boolean}>} */
const simulation = new Job("Simulating…", () => [state.revision, textIn("simulation-noise")]);

function simulate() {
  const target = network();
  if (!target) return;
  const route = path("networks", target.name, "simulations");
  simulation.start(async (signal, show) => {
    /** @type {{series: Series[], notes: string[]}} */
    const soFar = { series: [], notes: [] };
    for (const [colour, { label, dynamics }] of models[target.kind].entries()) {
      /** @type {Point[]} */
      const points = [];
      soFar.series.push({ name: label, style: "line", colour, runs: [points] });
      const json = { noise: textIn("simulation-noise"), trials, dynamics };
      /** @type {AsyncGenerator<SimulationLine>} */
      const levels = lines({ method: "POST", path: route, json, signal });
      try {
        for await (const line of levels) {
          if (line.type === "level") points.push([line.level, 100 * line.recalled]);
          show({ ...soFar });
        }
      } catch (error) {
        // One model may refuse a network, as too large, that the others serve.
        signal.throwIfAborted();
        soFar.notes.push(`${label}: ${messageOf(error)}`);
      }
    }
    show({ ...soFar, whole: true });
  });
}

derive(
  () => [simulation.value, simulation.busy],
  () => {
    const { series, notes = [], whole } = simulation.value ?? {};
    byId("simulation", HTMLElement).hidden = !series;
    const x = { label: axisLabels[textIn("simulation-noise")] };
    plot.show(series && { x, y: { label: "Recalled, %", range: [0, 100] }, series });
    const unfinished = simulation.busy ? "Running…" : "Stopped before the end.";
    byId("simulation-status", HTMLElement).textContent = [whole ? method : unfinished, ...notes].join(" ");
  },
);

onControls({ simulate });
