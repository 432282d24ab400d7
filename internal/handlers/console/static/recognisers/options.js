// What to listen for in one clip or stream, where that differs from the recogniser's settings.

import { numberControl } from "../lib/controls.js";
import { wordsControl } from "./picker.js";

/** @typedef {{threshold?: number, words?: string[], flush_after?: number}} Listening */

export function listeningControls() {
  return {
    threshold: numberControl("Score that a match needs", { min: "0", max: "1", step: "any", placeholder: "as set" }),
    words: wordsControl("Listen only for", "any word"),
  };
}

/**
 * Returns the parameters of a query.
 * @param {Listening} [listening]
 */
export function listeningParameters({ words, ...others } = {}) {
  return { ...others, words: words?.join(",") };
}
