// Patterns as pictures, a pixel for each cell.

/** @import { Cells } from "./pattern.js" */
import { html } from "../lib/dom.js";
import { peak } from "./pattern.js";

const low = [27, 31, 59];
const high = [255, 200, 87];
const unknown = [122, 128, 160];

/**
 * Lays cells out in the squarest exact rectangle, or in a ragged square if that would be a thin strip.
 * @param {number} length
 */
export function layout(length) {
  const side = Math.ceil(Math.sqrt(length));
  let columns = side;
  while (length % columns !== 0) columns++;
  if (columns > 1.5 * side) columns = side;
  return { columns, rows: Math.ceil(length / columns) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Cells} cells
 */
export function paint(canvas, cells) {
  const { columns, rows } = layout(cells.length);
  const image = new ImageData(columns, rows);
  const full = peak(cells);
  cells.forEach((cell, i) => {
    const colour = cell === null ? unknown : low.map((from, c) => from + ((high[c] - from) * (cell / full + 1)) / 2);
    image.data.set([...colour, 255], 4 * i);
  });
  canvas.width = columns;
  canvas.height = rows;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** @param {Cells} cells */
export function picture(cells) {
  const canvas = html("canvas", { className: "picture" });
  paint(canvas, cells);
  return canvas;
}
