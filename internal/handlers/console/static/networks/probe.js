// The probe: a pattern to draw on, by pointer or keyboard, with noise laid over it.

/** @import { Cells } from "./pattern.js" */
import { byId, slider } from "../lib/dom.js";
import { render } from "../lib/state.js";
import { peak } from "./pattern.js";
import { layout, paint } from "./picture.js";

/** @type {Record<string, [number, number] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Probe {
  #pad = byId("probe", HTMLElement);
  #canvas = byId("probe-picture", HTMLCanvasElement);
  #cursor = byId("probe-cursor", HTMLElement);
  #noise = slider("noise", (percent) => `${percent}%`);
  #onChange;
  /** @type {Cells} */
  #clean = [];
  /**
   * Each cell's place in the queue to be flipped, so that more noise adds to the flips already made.
   * @type {number[]}
   */
  #queue = [];
  /** @type {Map<number, number | null>} */
  #drawn = new Map();
  #ink = 1;
  #at = { column: 0, row: 0 };
  /** Counts the changes, so that a result can tell whether it is of this probe. */
  version = 0;

  /** @param {() => void} onChange Called when the user has finished a change. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#noise.oninput = () => this.#show();
    this.#noise.onchange = onChange;
    this.#pad.onpointerdown = (event) => {
      this.#pad.setPointerCapture(event.pointerId);
      this.#point(event);
      this.#draw();
    };
    this.#pad.onpointermove = (event) => this.#drag(event);
    this.#pad.onlostpointercapture = onChange;
    this.#pad.onkeydown = (event) => this.#press(event);
    byId("probe-reset", HTMLButtonElement).onclick = () => {
      this.load(this.#clean);
      onChange();
    };
  }

  /**
   * Starts again from a pattern, with fresh noise.
   * @param {Cells} cells
   */
  load(cells) {
    this.#clean = cells;
    this.#ink = peak(cells);
    this.#drawn.clear();
    this.#queue = [];
    for (let i = 0; i < cells.length; i++) {
      const j = Math.floor(Math.random() * (i + 1));
      this.#queue[i] = this.#queue[j];
      this.#queue[j] = i;
    }
    this.#moveTo(this.#at.column, this.#at.row);
    this.#show();
  }

  clearNoise() {
    this.#noise.valueAsNumber = 0;
    this.#noise.dispatchEvent(new Event("input"));
  }

  /** @returns {Cells} */
  get cells() {
    const flips = Math.round((this.#clean.length * this.#noise.valueAsNumber) / 100);
    const cells = this.#clean.map((cell, i) => (cell !== null && this.#queue[i] < flips ? -cell : cell));
    for (const [i, cell] of this.#drawn) cells[i] = cell;
    return cells;
  }

  #show() {
    paint(this.#canvas, this.cells);
    this.version++;
    render();
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #moveTo(column, row) {
    const { columns, rows } = layout(this.#clean.length);
    this.#at = { column: Math.max(0, Math.min(columns - 1, column)), row: Math.max(0, Math.min(rows - 1, row)) };
    for (const [name, value] of Object.entries({ columns, rows, ...this.#at })) {
      this.#cursor.style.setProperty(`--${name}`, String(value));
    }
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const box = this.#canvas.getBoundingClientRect();
    const column = Math.floor(((event.clientX - box.left) / box.width) * this.#canvas.width);
    this.#moveTo(column, Math.floor(((event.clientY - box.top) / box.height) * this.#canvas.height));
  }

  /**
   * Draws on every cell between the pointer's last place and this one, however fast it moved.
   * @param {PointerEvent} event
   */
  #drag(event) {
    if (!this.#pad.hasPointerCapture(event.pointerId)) return;
    const from = this.#at;
    this.#point(event);
    const [across, down] = [this.#at.column - from.column, this.#at.row - from.row];
    const steps = Math.max(Math.abs(across), Math.abs(down));
    for (let step = 1; step <= steps; step++) {
      this.#moveTo(from.column + Math.round((across * step) / steps), from.row + Math.round((down * step) / steps));
      this.#draw();
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = arrows[event.key];
    if (!arrow && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (arrow) this.#moveTo(this.#at.column + arrow[0], this.#at.row + arrow[1]);
    if (arrow && !event.shiftKey) return;
    this.#draw();
    this.#onChange();
  }

  #draw() {
    const cell = this.#at.row * this.#canvas.width + this.#at.column;
    if (cell >= this.#clean.length) return;
    const pen = new FormData(byId("pens", HTMLFormElement)).get("pen");
    this.#drawn.set(cell, pen === "unknown" ? null : Number(pen) * this.#ink);
    this.#show();
  }
}
