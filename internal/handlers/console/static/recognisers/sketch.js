// A surface to draw a gesture on, and the samples that a drawing makes.

import { html, svg } from "../lib/dom.js";
import { extent } from "../lib/plot.js";

/** @typedef {[x: number, y: number]} Place Where the pointer was: x runs right and y up, from 0 to 100. */

const side = 100;
/** The rows of samples that a drawing becomes. */
const steps = 60;

export class Sketch {
  #ink = svg("path", {});
  element = html(
    "div",
    { className: "sketch", role: "img", ariaLabel: "A surface to draw on with the pointer" },
    svg("svg", { viewBox: `0 0 ${side} ${side}` }, this.#ink),
  );
  #outline = "";

  /** @param {(place: Place, lifted: boolean) => void} onMark */
  constructor(onMark) {
    /** @type {(event: PointerEvent, command: string, lifted?: boolean) => void} */
    const mark = (event, command, lifted = false) => {
      const box = this.element.getBoundingClientRect();
      const [x, down] = [event.clientX - box.left, event.clientY - box.top].map(
        (pixels) => (side * pixels) / box.width,
      );
      onMark([x, side - down], lifted);
      this.#outline += `${command}${x} ${down}h0`;
      this.#ink.setAttribute("d", this.#outline);
    };
    this.element.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      this.element.setPointerCapture(event.pointerId);
      mark(event, "M");
    };
    this.element.onpointermove = (event) => this.element.hasPointerCapture(event.pointerId) && mark(event, "L");
    this.element.onpointerup = (event) => this.element.hasPointerCapture(event.pointerId) && mark(event, "L", true);
  }

  clear() {
    this.#outline = "";
  }
}

/**
 * Returns a drawing as rows of samples, at even steps along its line, and scaled to fill the surface. People mean the
 * same shape however large and however fast they draw it.
 * @param {Place[]} places Not all the same.
 */
export function samplesOf(places) {
  const extents = [0, 1].map((axis) => extent(places.map((place) => place[axis])));
  const size = Math.max(...extents.map(([low, high]) => high - low));
  const lengths = places.slice(1).map(([x, y], i) => Math.hypot(x - places[i][0], y - places[i][1]));
  const step = lengths.reduce((sum, length) => sum + length) / steps;
  /** @type {number[][]} */
  const rows = [];
  let start = 0;
  for (const [i, length] of lengths.entries()) {
    while (rows.length < steps && rows.length * step < start + length) {
      const share = (rows.length * step - start) / length;
      rows.push(places[i].map((from, axis) => from + share * (places[i + 1][axis] - from)));
    }
    start += length;
  }
  const middle = extents.map(([low, high]) => (low + high) / 2);
  return rows.map((row) => row.map((value, axis) => Number((side * (0.5 + (value - middle[axis]) / size)).toFixed(2))));
}
