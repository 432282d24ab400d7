// Finding and making elements. Strings only ever become text nodes.

/**
 * Returns the page's element with this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} called ${id}.`);
  return found;
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Makes an SVG element.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @typedef {string | number | undefined} Cell */

/**
 * Makes a table of rows that all have the same keys, which are its heads. An empty column is left out.
 * @param {Record<string, Cell>[]} rows
 */
export function table(rows) {
  const heads = headsOf(rows);
  const head = html("tr", {}, ...heads.map((text) => html("th", {}, text)));
  // A style can bound the height of a div, but not that of a cell.
  const cell = (/** @type {Cell} */ value) => html("td", {}, html("div", {}, String(value ?? "")));
  const body = rows.map((row) => html("tr", {}, ...heads.map((key) => cell(row[key]))));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
}

/** @param {Record<string, Cell>[]} rows */
export function headsOf(rows) {
  return Object.keys(rows.at(0) ?? {}).filter((head) => rows.some((row) => row[head] !== undefined));
}

/**
 * Makes a list of the terms that have a text.
 * @param {Record<string, string | false | null | undefined>} texts
 */
export function terms(texts) {
  const given = Object.entries(texts).flatMap(([term, text]) =>
    text ? [html("dt", {}, term), html("dd", {}, text)] : [],
  );
  return html("dl", {}, ...given);
}

/**
 * @param {string} label
 * @param {boolean} good
 */
export function badge(label, good) {
  return html("span", { className: good ? "badge good" : "badge" }, label);
}

/** @param {string} text */
export function hint(text) {
  return html("p", { className: "hint" }, text);
}

/** @param {string} text */
export function caution(text) {
  return html("p", { className: "warning" }, text);
}

/** @typedef {{text: string, warning?: boolean}} Note */

/** @param {Note} line */
export function note({ text, warning }) {
  return html("li", { className: warning ? "warning" : "" }, text);
}

/**
 * Scrolls just far enough to show the start of an answer, which on a phone may land off the screen.
 * @param {HTMLElement} element
 */
export function reveal(element) {
  element.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/**
 * Writes a whole number, such as "2,000".
 * @param {number} count
 */
export function figure(count) {
  return count.toLocaleString("en-GB");
}

/**
 * Says "1 code" or "2,000 codes".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Makes a sentence of the server's words, which have no capital and no full stop.
 * @param {string} words
 */
export function sentence(words) {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * Returns a slider, whose value is from now on shown in the element `${id}-value`.
 * @param {string} id
 * @param {(value: number) => string} format
 */
export function slider(id, format) {
  const input = byId(id, HTMLInputElement);
  const show = () => {
    input.ariaValueText = format(input.valueAsNumber);
    byId(`${id}-value`, HTMLElement).textContent = input.ariaValueText;
  };
  input.addEventListener("input", show);
  input.form?.addEventListener("reset", () => setTimeout(show));
  show();
  return input;
}

/**
 * Returns the words to show for something that was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
