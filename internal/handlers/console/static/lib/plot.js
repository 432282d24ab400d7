// Line, dot and raster plots, drawn as SVG at the size of their box.

import { byId, html, svg } from "./dom.js";

/**
 * @typedef {[x: number, y: number]} Point
 *
 * @typedef {object} Series
 * @property {"line" | "faint" | "dashed" | "dots" | "ticks"} style
 * @property {number} colour An index into the style sheet's palette.
 * @property {Point[][]} runs Each run is a separate stroke.
 * @property {string} [name] Shown in the legend.
 *
 * @typedef {{label: string, range?: [number, number], whole?: boolean}} Axis
 * @typedef {{x: Axis, y: Axis, series: Series[], cursor?: number}} Figure
 * @typedef {{ticks: number[], place: (value: number) => number}} Scale
 */

const margin = { top: 22, right: 12, bottom: 36, left: 46 };
const paletteSize = 6;
const tickText = new Intl.NumberFormat("en-GB", { notation: "compact", maximumSignificantDigits: 4 });

export class Plot {
  #area = html("div", { className: "plot-area" });
  #legend = html("ul", { className: "legend" });
  /** @type {Figure | undefined} */
  #figure;

  /** @param {string} id The element to draw in. */
  constructor(id) {
    byId(id, HTMLElement).append(this.#area, this.#legend);
    new ResizeObserver(() => this.#render()).observe(this.#area);
  }

  /** @param {Figure} [figure] Without one, the plot is cleared. */
  show(figure) {
    this.#figure = figure;
    const named = figure?.series.filter((series) => series.name !== undefined) ?? [];
    this.#legend.replaceChildren(
      ...named.map((series) => html("li", { className: classes(series) }, series.name ?? "")),
    );
    this.#render();
  }

  #render() {
    const { clientWidth: width, clientHeight: height } = this.#area;
    this.#area.replaceChildren(...(this.#figure && width > 0 ? [draw(this.#figure, width, height)] : []));
  }
}

/** @param {Series} series */
function classes(series) {
  return `${series.style} colour-${series.colour % paletteSize}`;
}

/**
 * @param {Figure} figure
 * @param {number} width
 * @param {number} height
 */
function draw(figure, width, height) {
  const [left, right, top, bottom] = [margin.left, width - margin.right, margin.top, height - margin.bottom];
  const points = figure.series.flatMap((series) => series.runs.flat());
  const x = scale(
    figure.x,
    points.map((point) => point[0]),
    left,
    right,
  );
  const y = scale(
    figure.y,
    points.map((point) => point[1]),
    bottom,
    top,
  );
  const root = svg("svg", { width, height, role: "img", "aria-label": `${figure.y.label} against ${figure.x.label}` });
  for (const tick of y.ticks) {
    root.append(
      svg("path", { class: "rule", d: `M${left} ${y.place(tick)}H${right}` }),
      svg("text", { x: left - 8, y: y.place(tick) + 4, "text-anchor": "end" }, tickText.format(tick)),
    );
  }
  for (const tick of x.ticks) {
    root.append(svg("text", { x: x.place(tick), y: bottom + 17, "text-anchor": "middle" }, tickText.format(tick)));
  }
  root.append(
    svg("text", { x: 0, y: 11 }, figure.y.label),
    svg("text", { x: right, y: height - 3, "text-anchor": "end" }, figure.x.label),
  );
  if (figure.cursor !== undefined) {
    root.append(svg("path", { class: "cursor", d: `M${x.place(figure.cursor)} ${top}V${bottom}` }));
  }
  // The first series goes on top.
  for (const series of figure.series.toReversed()) {
    root.append(svg("path", { class: `series ${classes(series)}`, d: outline(series, x, y) }));
  }
  return root;
}

/**
 * Maps an axis onto pixels, with ticks at multiples of 1, 2 or 5.
 * @param {Axis} axis
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
function scale(axis, values, from, to) {
  let [low, high] = axis.range ?? extent(values);
  if (low === high) high = low + 1;
  const rough = (high - low) / Math.max(4, Math.abs(to - from) / 70);
  const power = 10 ** Math.floor(Math.log10(rough));
  const multiple = [1, 2, 5].find((candidate) => candidate * power >= rough) ?? 10;
  const step = Math.max(multiple * power, axis.whole ? 1 : 0);
  if (!axis.range) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return {
    ticks: Array.from({ length: count }, (_, i) => (first + i) * step),
    place: (value) => Math.round((from + ((value - low) / (high - low)) * (to - from)) * 10) / 10,
  };
}

/**
 * Returns the least and the greatest of some numbers.
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  if (values.length === 0) return [0, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * Returns a series as SVG path data. A dot is a stroke of no length with round ends.
 * @param {Series} series
 * @param {Scale} x
 * @param {Scale} y
 */
function outline(series, x, y) {
  const runs = series.runs.filter((run) => run.length > 0);
  const placed = runs.map((run) => run.map((point) => `${x.place(point[0])} ${y.place(point[1])}`));
  if (series.style === "dots")
    return placed
      .flat()
      .map((at) => `M${at}h0`)
      .join("");
  if (series.style === "ticks")
    return placed
      .flat()
      .map((at) => `M${at}m0 -1.5v3`)
      .join("");
  return placed.map((run) => `M${run.join("L")}h0`).join("");
}
