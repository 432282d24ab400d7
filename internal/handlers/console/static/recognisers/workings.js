// Plots of how a word was heard: its events or samples, and how they line up with an example.

/** @import { Column, Heard, HeardEvents, HeardSamples, Samples, Spikes } from "../../api" */
/** @import { Axis, Point, Series } from "../lib/plot.js" */
import { byId } from "../lib/dom.js";
import { extent, Plot } from "../lib/plot.js";
import { recogniser } from "../lib/state.js";

/** @typedef {Column & {currents?: Samples<number[]>, spikes?: Spikes}} ColumnTrace How one example was compared. */

const workings = byId("workings", HTMLElement);
const choice = byId("column", HTMLSelectElement);
const plots = {
  shape: new Plot("shape-plot"),
  samples: new Plot("samples-plot"),
  events: new Plot("events-plot"),
  currents: new Plot("currents-plot"),
  path: new Plot("path-plot"),
  raster: new Plot("raster-plot"),
  gamma: new Plot("gamma-plot"),
};
const timeLabel = "Seconds from the first event";
/** There is a colour for each of so many. */
const channelsShown = 6;

/**
 * @param {Heard} heard
 * @param {ColumnTrace[]} columns Best first.
 */
export function showWorkings(heard, columns) {
  // Times may be Unix times, which no axis could label.
  const [origin] = heard.type === "events" ? extent(heard.events.map((event) => event.time)) : [0];
  if (heard.type === "events") showEvents(heard, origin);
  choice.replaceChildren(...columns.map(({ word, score }) => new Option(`${word} (${score.toFixed(2)})`)));
  const showColumn = () => {
    const column = columns.at(choice.selectedIndex);
    if (heard.type === "events") showCurrents(column, origin);
    else showSamples(heard, column);
    workings.classList.toggle("pairs", heard.type === "samples" && heard.values.length === 2);
    showPath(column, origin, heard.type === "events" ? timeLabel : "Seconds in the clip");
    showSpikes(column, origin, heard.threshold);
  };
  choice.onchange = showColumn;
  showColumn();
}

/**
 * @param {HeardEvents} heard
 * @param {number} origin
 */
function showEvents({ events, channels }, origin) {
  /** @type {Point[]} */
  const points = events.map((event) => [event.time - origin, event.channel]);
  plots.events.show({
    x: { label: timeLabel },
    y: { label: "Channel", range: [0, channels], whole: true },
    series: [{ style: "dots", colour: 0, runs: [points] }],
  });
}

/** @param {number} channel */
function channelName(channel) {
  return recogniser()?.columns?.[channel] ?? `channel ${channel}`;
}

/**
 * @param {HeardSamples} heard
 * @param {ColumnTrace | undefined} column
 */
function showSamples(heard, column) {
  /** @type {(samples: Samples<number[]>, style: Series["style"]) => Series[]} */
  const curves = (samples, style) =>
    samples.values.slice(0, channelsShown).map((values, channel) => ({
      name: style === "line" ? channelName(channel) : undefined,
      style,
      colour: channel,
      runs: [timed({ ...samples, values }, 0)],
    }));
  const { length } = heard.values;
  plots.samples.show({
    x: { label: "Seconds in the clip" },
    y: { label: length > channelsShown ? `The first ${channelsShown} of ${length} channels` : "Value" },
    series: [...curves(heard, "line"), ...(column?.samples ? curves(column.samples, "dashed") : [])],
  });
  if (length === 2) showShape(heard.values, column?.samples?.values);
}

/**
 * @param {number[][]} heard
 * @param {number[][]} [example]
 */
function showShape(heard, example = [[], []]) {
  const extents = heard.map((values, channel) => extent([...values, ...example[channel]]));
  // Both axes have one scale, so that a circle stays round.
  const reach = 0.55 * Math.max(...extents.map(([low, high]) => high - low));
  /** @type {Axis[]} */
  const [x, y] = extents.map(([low, high], channel) => ({
    label: channelName(channel),
    range: [(low + high) / 2 - reach, (low + high) / 2 + reach],
  }));
  /** @type {(values: number[][]) => Point[][]} */
  const outline = ([across, up]) => [across.map((value, i) => [value, up[i]])];
  plots.shape.show({
    x,
    y,
    series: [
      { name: "the clip", style: "line", colour: 2, runs: outline(heard) },
      { name: "the example", style: "dashed", colour: 5, runs: outline(example) },
    ],
  });
}

/**
 * @param {ColumnTrace | undefined} column
 * @param {number} origin
 * @param {string} label Of the clip's time.
 */
function showPath(column, origin, label) {
  const path = column?.path ?? [];
  workings.classList.toggle("aligned", path.length > 0);
  const [start] = extent(path.map(({ taught }) => taught));
  /** @type {Point[]} */
  const points = path.map(({ heard, taught }) => [heard - origin, taught - start]);
  plots.path.show({
    x: { label },
    y: { label: "Seconds into the example" },
    series: [{ style: "line", colour: 0, runs: [points] }],
  });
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
