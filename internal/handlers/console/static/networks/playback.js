// A traced recall, played an iteration at a time with its energy and overlaps.

/** @import { Iteration, Network } from "../../api" */
/** @import { Point, Series } from "../lib/plot.js" */
import { Latest } from "../lib/action.js";
import { byId, slider } from "../lib/dom.js";
import { Plot } from "../lib/plot.js";
import { decode } from "./pattern.js";
import { paint } from "./picture.js";

const overlapsShown = 5;
const slowestFrameMs = 450;
const longestPlayMs = 2500;

export class Playback {
  #slider = slider("iteration", String);
  #state = byId("state", HTMLCanvasElement);
  #energy = new Plot("energy-plot");
  #overlaps = new Plot("overlaps-plot");
  #playing = new Latest();
  #length = 1;
  /** @type {Iteration[]} */
  #iterations = [];

  constructor() {
    this.#slider.oninput = (event) => {
      if (event.isTrusted) this.#playing.next(); // the user has taken over
      this.#show();
    };
  }

  /**
   * @param {Network} network
   * @param {Iteration[]} iterations With none, the last recall is cleared.
   */
  async play(network, iterations) {
    const signal = this.#playing.next();
    this.#length = network.length;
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
    /** @type {Point[]} */
    const energies = iterations.map((line) => [line.iteration, line.energy]);
    byId("centre-note", HTMLElement).hidden = !now?.centre;
    this.#energy.show(
      now && { x, y: { label: "Energy" }, cursor, series: [{ style: "line", colour: 0, runs: [energies] }] },
    );
    this.#overlaps.show(
      now && { x, y: { label: "Overlap with each code" }, cursor, series: overlapSeries(iterations) },
    );
  }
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
