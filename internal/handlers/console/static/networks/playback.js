// A traced recall, played an iteration at a time with its energy and overlaps.

/** @import { Iteration } from "../../api" */
/** @import { Figure, Point, Series } from "../lib/plot.js" */
/** @import { Cells } from "./pattern.js" */
import { byId, slider } from "../lib/dom.js";
import { Plot } from "../lib/plot.js";
import { decode } from "./pattern.js";
import { paint } from "./picture.js";

/** @typedef {{id: string, cells: Cells}} Sent The code that the probe was made from. */

const overlapsShown = 5;
const slowestFrameMs = 450;
const longestPlayMs = 2500;

export class Playback {
  #slider = slider("iteration", String);
  #state = byId("state", HTMLCanvasElement);
  #energy = new Plot("energy-plot");
  #overlaps = new Plot("overlaps-plot");
  #sum = new Plot("sum-plot");
  #spectrum = new Plot("spectrum-plot");
  #measure = byId("measure", HTMLSelectElement);
  #playing = new AbortController();
  /** @type {Series[]} */
  #series = [];
  #length = 1;
  /** @type {Iteration[]} */
  #iterations = [];

  constructor() {
    this.#slider.oninput = (event) => {
      if (event.isTrusted) this.#playing.abort(); // the user has taken over
      this.#show();
    };
    this.#measure.onchange = () => this.#show();
  }

  /**
   * @param {number} length
   * @param {Iteration[]} iterations With none, the last recall is cleared.
   * @param {Sent} [sent]
   */
  async play(length, iterations, sent) {
    this.#playing.abort();
    this.#playing = new AbortController();
    const { signal } = this.#playing;
    this.#length = length;
    this.#series = iterations.length === 0 ? [] : overlapSeries(iterations);
    if (sent) this.#series.unshift(sentSeries(iterations, sent));
    this.#iterations = iterations;
    const last = Math.max(0, iterations.length - 1);
    this.#slider.max = String(last);
    const still = matchMedia("(prefers-reduced-motion)").matches;
    const frameMs = Math.min(slowestFrameMs, longestPlayMs / last);
    const start = performance.now();
    for (let shown = -1; shown < last && !signal.aborted; await new Promise(requestAnimationFrame)) {
      const due = still ? last : Math.min(last, Math.floor((performance.now() - start) / frameMs));
      if (due === shown) continue;
      shown = due;
      this.#slider.valueAsNumber = shown;
      this.#slider.dispatchEvent(new Event("input"));
    }
  }

  #show() {
    const iterations = this.#iterations;
    const cursor = this.#slider.valueAsNumber;
    const now = iterations.at(cursor);
    paint(this.#state, now ? decode(now.state, this.#length) : Array(this.#length).fill(null));
    const x = { label: "Iteration", whole: true };
    const measure = /** @type {"energy" | "io_correlation" | "flips" | "gain"} */ (this.#measure.value);
    const y = { label: this.#measure.selectedOptions[0].text };
    /** @type {Point[]} */
    const points = iterations.flatMap((line) => (line[measure] === null ? [] : [[line.iteration, line[measure]]]));
    // It keeps its room, or the page would move under a pointer that is drawing.
    byId("centre-note", HTMLElement).style.visibility = now?.centre ? "visible" : "hidden";
    this.#energy.show(now && { x, y, cursor, series: [{ style: "line", colour: 0, runs: [points] }] });
    this.#overlaps.show(now && { x, y: { label: "Overlap with each code" }, cursor, series: this.#series });
    byId("inside-plots", HTMLElement).hidden = !now?.sum;
    this.#sum.show(now?.sum && dots("Position", "What reaches the threshold", now.sum));
    const overlaps = now?.spectrum?.map(({ overlap }) => overlap);
    this.#spectrum.show(overlaps && dots("Code, in order of id", "Overlap at this iteration", overlaps));
  }
}

/**
 * @param {string} across
 * @param {string} up
 * @param {number[]} values
 * @returns {Figure}
 */
function dots(across, up, values) {
  /** @type {Point[]} */
  const points = values.map((value, i) => [i, value]);
  return {
    x: { label: across, whole: true },
    y: { label: up },
    series: [{ style: "dots", colour: 0, runs: [points] }],
  };
}

/**
 * Follows the code that was sent, which a trace lists only while it is among the strongest.
 * @param {Iteration[]} iterations
 * @param {Sent} sent
 * @returns {Series}
 */
function sentSeries(iterations, { id, cells }) {
  const dot = (/** @type {Cells} */ other) =>
    cells.reduce((/** @type {number} */ sum, cell, i) => sum + (cell ?? 0) * (other[i] ?? 0), 0);
  const scale = Math.sqrt(cells.length * dot(cells));
  /** @type {Point[]} */
  const points = iterations.map((line) => [line.iteration, dot(decode(line.state, cells.length)) / scale]);
  return { name: `${id}, as sent`, style: "dashed", colour: overlapsShown, runs: [points] };
}

/**
 * Follows the codes that were strongest at the end and at the start.
 * @param {Iteration[]} iterations
 * @returns {Series[]}
 */
function overlapSeries(iterations) {
  const ends = [iterations[iterations.length - 1], iterations[0]];
  const ids = new Set(ends.flatMap((line) => line.overlaps.map(({ id }) => id)));
  return [...ids].slice(0, overlapsShown).map((id, colour) => {
    /** @type {Point[][]} */
    const runs = [[]];
    for (const line of iterations) {
      // A line lists only its strongest overlaps, so a code may drop out of sight and come back.
      const found = line.overlaps.find((overlap) => overlap.id === id);
      if (found) runs[runs.length - 1].push([line.iteration, found.overlap]);
      else runs.push([]);
    }
    return { name: id, style: "line", colour, runs };
  });
}
