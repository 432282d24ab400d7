// What the two halves of the console share: a list of named things to make, open and delete.

import { act, Latest } from "./action.js";
import { json, path, send } from "./api.js";
import { byId, html } from "./dom.js";

/**
 * @template T
 * @typedef {object} Contents
 * @property {(item: T) => string} summary A few words for the list.
 * @property {(form: FormData) => object} settings The body that makes a new one.
 * @property {(item: T | undefined, signal: AbortSignal) => Promise<void>} open Shows one, or none.
 */

/** @template {{name: string}} T */
export class Shelf {
  #kind;
  #contents;
  #loading = new Latest();
  #name = "";

  /**
   * @param {"networks" | "recognisers"} kind The API's collection, and the prefix of the elements' ids.
   * @param {Contents<T>} contents
   */
  constructor(kind, contents) {
    this.#kind = kind;
    this.#contents = contents;
    const form = byId(`${kind}-form`, HTMLFormElement);
    form.onsubmit = (event) => {
      event.preventDefault();
      act(() => this.#create(form));
    };
    byId(`${kind}-delete`, HTMLButtonElement).onclick = () => {
      if (confirm(`Delete ${this.#name} and everything in it?`)) act(() => this.#delete());
    };
  }

  /**
   * Lists the collection afresh, and opens one of it: by default the one that is open, or else the first.
   * @param {string} [name]
   */
  async open(name = this.#name) {
    const signal = this.#loading.next();
    /** @type {Record<string, T[]>} */
    const listing = await json({ method: "GET", path: path(this.#kind), quiet: true, signal });
    const items = listing[this.#kind];
    const item = items.find((candidate) => candidate.name === name) ?? items.at(0);
    this.#name = item?.name ?? "";

    const list = this.#part("list");
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...items.map((each) => html("li", {}, this.#link(each))));
    this.#part("name").textContent = this.#name;
    this.#part("summary").textContent = item ? this.#contents.summary(item) : "";
    this.#part("empty").hidden = item !== undefined;
    this.#part("open").hidden = item === undefined;
    if (hadFocus) this.#part("name").focus();
    if (!byId(this.#kind, HTMLElement).hidden) history.replaceState(null, "", this.#hash(this.#name));
    await this.#contents.open(item, signal);
  }

  /** @param {string} part */
  #part(part) {
    return byId(`${this.#kind}-${part}`, HTMLElement);
  }

  /** @param {string} name */
  #hash(name) {
    return `#${new URLSearchParams({ [this.#kind]: name })}`;
  }

  /** @param {T} item */
  #link(item) {
    const properties = { href: this.#hash(item.name), ariaCurrent: item.name === this.#name ? "true" : null };
    return html("a", properties, html("strong", {}, item.name), html("small", {}, this.#contents.summary(item)));
  }

  /** @param {HTMLFormElement} form */
  async #create(form) {
    const fields = new FormData(form);
    const name = String(fields.get("name")).trim();
    await send({ method: "PUT", path: path(this.#kind, name), json: this.#contents.settings(fields) });
    form.reset();
    await this.open(name);
  }

  async #delete() {
    await send({ method: "DELETE", path: path(this.#kind, this.#name) });
    await this.open();
  }
}
