// The built-in networks.

/** @import { Code } from "../../api" */
import { path, send } from "../lib/api.js";
import { orthogonalCodes } from "./bulk.js";
import { encode } from "./pattern.js";

const side = 24;

/** Outlines on the 24 × 24 grid, as SVG path data. An inner outline cuts a hole. */
const outlines = {
  heart: "M12 23C-9 8 6 -5 12 6C18 -5 33 8 12 23Z",
  house: "M12 1L24 12H21V23H3V12H0ZM10 15H14V23H10Z",
  moon: "M15 1A11 11 0 1 0 23 17A9.5 9.5 0 0 1 15 1Z",
  star: "M12 0L15.4 8L24 9L17.5 14.6L19.6 23.5L12 18.8L4.4 23.5L6.5 14.6L0 9L8.6 8Z",
  fish: "M0 12Q9 -1 18 10L24 5V19L18 14Q9 25 0 12ZM4 10H6V12H4Z",
  ring: "M1 12A11 11 0 0 0 23 12A11 11 0 0 0 1 12ZM6 12A6 6 0 0 0 18 12A6 6 0 0 0 6 12Z",
  bolt: "M11 0H21L15 9H22L5 24L9 14H3Z",
  cross: "M0 4L4 0L12 8L20 0L24 4L16 12L24 20L20 24L12 16L4 24L0 20L8 12Z",
  glass: "M2 1H22V4L14 12L22 20V23H2V20L10 12L2 4Z",
  flag: "M2 0H5V2H23L18 8L23 14H5V24H2Z",
  boat: "M13 0V15H2ZM15 4L22 15H15ZM0 17H24L19 23H5Z",
  steps: "M0 24V18H6V12H12V6H18V0H24V24Z",
};

/** Stores twelve pictures, which overlap too much for a classic Hopfield net. */
export function loadShapes() {
  const pen = new OffscreenCanvas(side, side).getContext("2d");
  const codes = Object.entries(outlines).map(([id, outline]) => {
    const shape = new Path2D(outline);
    const cells = Array.from({ length: side * side }, (_, i) =>
      pen?.isPointInPath(shape, (i % side) + 0.5, Math.floor(i / side) + 0.5, "evenodd") ? 1 : -1,
    );
    return { id, ...encode(cells, "binary") };
  });
  return store("example-shapes", side * side, codes);
}

/** Stores an orthogonal codebook, on which the paper's thresholds differ most. */
export async function loadCodebook() {
  const length = 252;
  const codes = await orthogonalCodes(length, 64);
  return store(
    "example-codebook",
    length,
    codes.map((code, i) => ({ id: `c${String(i).padStart(2, "0")}`, ...code })),
  );
}

/**
 * @param {string} name
 * @param {number} length
 * @param {Code[]} codes
 */
async function store(name, length, codes) {
  await send({ method: "PUT", path: path("networks", name), json: { length } });
  await send({ method: "POST", path: path("networks", name, "codes"), json: { codes } });
  return name;
}
