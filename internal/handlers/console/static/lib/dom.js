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
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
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

/**
 * Makes a table row.
 * @param {...(Node | string)} cells
 */
export function row(...cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * Makes the badge that shows a result's outcome.
 * @param {string} outcome
 */
export function badge(outcome) {
  return html("span", { className: outcome === "matched" ? "badge good" : "badge" }, outcome);
}

/**
 * Says "1 code" or "2,000 codes".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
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
