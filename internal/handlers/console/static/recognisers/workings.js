// Plots of how a word was heard: its events, and a column's currents and spikes.

/** @import { Column, Heard, Samples, Spikes } from "../../api" */
/** @import { Axis, Point } from "../lib/plot.js" */
import { byId } from "../lib/dom.js";
import { extent, Plot } from "../lib/plot.js";

/** @typedef {Column & {currents?: Samples<number[]>, spikes?: Spikes}} ColumnTrace */

const workings = byId("workings", HTMLElement);
const choice = byId("column", HTMLSelectElement);
const plots = {
  events: new Plot("events-plot"),
  currents: new Plot("currents-plot"),
  raster: new Plot("raster-plot"),
  gamma: new Plot("gamma-plot"),
};
const timeLabel = "Seconds from the first event";

/**
 * @param {Heard} heard
 * @param {ColumnTrace[]} columns Best first.
 */
export function showWorkings(heard, columns) {
  // Times may be Unix times, which no axis could label.
  const [origin] = extent(heard.events.map((event) => event.time));
  /** @type {Point[]} */
  const events = heard.events.map((event) => [event.time - origin, event.channel]);
  plots.events.show({
    x: { label: timeLabel },
    y: { label: "Channel", range: [0, heard.channels], whole: true },
    series: [{ style: "dots", colour: 0, runs: [events] }],
  });
  choice.replaceChildren(...columns.map(({ word, score }) => new Option(`${word} (${score.toFixed(2)})`)));
  const showColumn = () => {
    const column = columns.at(choice.selectedIndex);
    showCurrents(column, origin);
    showSpikes(column, origin, heard.threshold);
  };
  choice.onchange = showColumn;
  showColumn();
}

/**
 * @param {ColumnTrace | undefined} column
 * @param {number} origin
 */
function showCurrents(column, origin) {
  const currents = column?.currents;
  // A current is drawn only while it flows, or the zeros would bury the axis.
  const runs = currents?.values.map((values) =>
    timed({ ...currents, values }, origin).filter(([, value]) => value > 0),
  );
  plots.currents.show({
    x: { label: timeLabel },
    y: { label: "Current", range: [0, 1] },
    series: [{ style: "faint", colour: 1, runs: runs ?? [] }],
    cursor: column && currents && column.meeting_time - origin,
  });
}

/**
 * @param {ColumnTrace | undefined} column
 * @param {number} origin
 * @param {number} threshold
 */
function showSpikes(column, origin, threshold) {
  workings.classList.toggle("spiking", column?.spikes !== undefined);
  if (!column?.spikes) return;
  const { alpha, gamma_potential: potential } = column.spikes;
  const gamma = timed(potential, origin);
  const range = extent(gamma.map(([time]) => time));
  /** @type {Axis} */
  const x = { label: timeLabel, range };
  /** @type {Point[][]} */
  const spikes = alpha.map((times, cell) => times.map((time) => [time - origin, cell]));
  plots.raster.show({
    x,
    y: { label: "Spikes of each alpha cell", range: [0, alpha.length], whole: true },
    series: [{ style: "ticks", colour: 0, runs: spikes }],
  });
  plots.gamma.show({
    x,
    y: { label: "Gamma cell" },
    series: [
      { name: "potential", style: "line", colour: 2, runs: [gamma] },
      { name: "threshold", style: "dashed", colour: 3, runs: [range.map((time) => [time, threshold])] },
    ],
  });
}

/**
 * @param {Samples<number>} samples
 * @param {number} origin
 * @returns {Point[]}
 */
function timed({ start, interval, values }, origin) {
  return values.map((value, i) => [start - origin + i * interval, value]);
}
