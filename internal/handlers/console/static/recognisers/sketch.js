// A surface to draw a gesture on, and the samples that a drawing makes.

import { html, svg } from "../lib/dom.js";

/** @typedef {{time: number, x: number, y: number}} Mark Where the pointer was: x runs right and y up, from 0 to 100. */

const side = 100;

export class Sketch {
  #ink = svg("path", {});
  element = html(
    "div",
    { className: "sketch", role: "img", ariaLabel: "A surface to draw on with the pointer" },
    svg("svg", { viewBox: `0 0 ${side} ${side}` }, this.#ink),
  );
  #outline = "";

  /** @param {(mark: Mark, lifted: boolean) => void} onMark */
  constructor(onMark) {
    /** @type {(event: PointerEvent, command: string, lifted?: boolean) => void} */
    const mark = (event, command, lifted = false) => {
      const box = this.element.getBoundingClientRect();
      const [x, down] = [event.clientX - box.left, event.clientY - box.top].map(
        (pixels) => (side * pixels) / box.width,
      );
      onMark({ time: event.timeStamp / 1000, x, y: side - down }, lifted);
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
 * Returns the pointer's place at even steps of time. A browser reports it only when it moves, and unevenly.
 * @param {Mark[]} marks In order of time.
 * @param {number} rate Rows a second.
 */
export function resample(marks, rate) {
  const rows = [];
  let time = marks[0].time;
  for (const [i, to] of marks.slice(1).entries()) {
    const from = marks[i];
    for (; time < to.time; time += 1 / rate) {
      const share = (time - from.time) / (to.time - from.time);
      rows.push([from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)]);
    }
  }
  const last = marks[marks.length - 1];
  return [...rows, [last.x, last.y]].map((row) => row.map((value) => Number(value.toFixed(2))));
}
