// The console's one state, from which the page is drawn.
//
// Whatever was worked out is kept with its causes: the network or recogniser that was open, and the inputs that went
// into it. It can be read only while those still hold, so no result outlives its cause.

/** @import { Network, Recogniser } from "../../api" */

/** @typedef {() => unknown[]} Causes Values that are compared by identity. */

export const state = {
  /** @type {"networks" | "recognisers"} */
  half: "networks",
  /** The name in the address. There may be nothing of that name. */
  name: "",
  /** @type {(Network | Recogniser)[] | undefined} */
  items: undefined,
  readOnly: false,
  /** Counts the moves to another network or recogniser, or another key. */
  visit: 0,
  /** Counts the changes made to what is stored. */
  revision: 0,
};

/** Returns the network that is open, if one is. */
export function network() {
  const item = state.items?.find(({ name }) => name === state.name);
  return item && "length" in item ? item : undefined;
}

/** Returns the recogniser that is open, if one is. */
export function recogniser() {
  const item = state.items?.find(({ name }) => name === state.name);
  return item && "words" in item ? item : undefined;
}

/**
 * Notes some causes as they are now, and returns a test of whether they still hold.
 * @param {Causes} causes
 */
export function noteCauses(causes) {
  const now = () => [state.visit, ...causes()];
  const then = now();
  return () => now().every((cause, i) => Object.is(cause, then[i]));
}

/** @type {(() => void)[]} */
const views = [];
let scheduled = false;

/** Brings the page up to date with the state, before the browser next paints. */
export function render() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const view of views) view();
  });
}

/**
 * Draws a part of the page whenever anything may have changed.
 * @param {() => void} draw
 */
export function always(draw) {
  views.push(draw);
  render();
}

/**
 * Draws a part of the page, and again whenever one of its causes changes.
 * @param {Causes} causes
 * @param {() => void} draw
 */
export function derive(causes, draw) {
  let current = () => false;
  always(() => {
    if (current()) return;
    current = noteCauses(causes);
    draw();
  });
}

/**
 * Something that the user has chosen, which lapses when its causes change.
 * @template T
 */
export class Choice {
  #initial;
  #causes;
  #value;
  #holds = () => false;

  /**
   * @param {T} initial
   * @param {Causes} [causes]
   */
  constructor(initial, causes = () => []) {
    this.#initial = initial;
    this.#value = initial;
    this.#causes = causes;
  }

  get value() {
    return this.#holds() ? this.#value : this.#initial;
  }

  set value(value) {
    this.#value = value;
    this.#holds = noteCauses(this.#causes);
    render();
  }
}

// What is in the page's fields is part of the state.
for (const type of ["input", "change", "toggle"]) document.addEventListener(type, render, true);
