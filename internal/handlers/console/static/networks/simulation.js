// Seeded trials of every model over rising noise, plotted as they arrive.

/** @import { Network, SimulationLine } from "../../api" */
/** @import { Figure, Point } from "../lib/plot.js" */
import { lines, path } from "../lib/api.js";
import { byId, messageOf } from "../lib/dom.js";
import { Plot } from "../lib/plot.js";
import { models } from "./models.js";

const trials = 100;
/** @type {Record<string, string>} */
const axisLabels = {
  flip: "Share of positions flipped",
  erase: "Share of positions hidden",
  gaussian: "Standard deviation of the noise",
};

const box = byId("simulation", HTMLElement);
const status = byId("simulation-status", HTMLElement);
const plot = new Plot("simulation-plot");

export function clearSimulation() {
  box.hidden = true;
}

/**
 * @param {Network} network
 * @param {AbortSignal} signal
 */
export async function simulate(network, signal) {
  const noise = byId("simulation-noise", HTMLSelectElement).value;
  /** @type {Figure} */
  const figure = { x: { label: axisLabels[noise] }, y: { label: "Recalled, %", range: [0, 100] }, series: [] };
  const notes = [`${trials} trials at each level, the same for every model. Curves that agree hide each other.`];
  plot.show();
  box.hidden = false;
  for (const [colour, { label, dynamics }] of models[network.kind].entries()) {
    status.textContent = `Running ${label}…`;
    /** @type {Point[]} */
    const points = [];
    figure.series.push({ name: label, style: "line", colour, runs: [points] });
    /** @type {AsyncGenerator<SimulationLine>} */
    const levels = lines({
      method: "POST",
      path: path("networks", network.name, "simulations"),
      // Only the default model would otherwise refuse a right answer as too doubtful.
      json: { noise, trials, dynamics, max_false_match: 1 },
      signal,
    });
    try {
      for await (const line of levels) {
        if (line.type === "level") points.push([line.level, 100 * line.recalled]);
        plot.show(figure);
      }
    } catch (error) {
      // One model may refuse a network, as too large, that the others serve.
      signal.throwIfAborted();
      notes.push(`${label}: ${messageOf(error)}.`);
    }
  }
  status.textContent = notes.join(" ");
}
