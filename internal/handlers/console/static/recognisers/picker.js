// Choosing some of the words that have been taught.

/** @import { Control } from "../lib/controls.js" */
import { titled } from "../lib/controls.js";
import { html } from "../lib/dom.js";
import { derive, recogniser } from "../lib/state.js";

const taughtWords = () => recogniser()?.words.map(({ word }) => word) ?? [];

/** @param {Element} picker */
function ticked(picker) {
  return [...picker.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
}

/** @param {Element} picker */
function summarise(picker) {
  picker.querySelector("summary")?.replaceChildren(ticked(picker).join(" or "));
}

/**
 * @param {Element} picker
 * @param {string[]} chosen
 */
function offerWords(picker, chosen) {
  const boxes = taughtWords().map((word) => {
    const box = html("input", { type: "checkbox", value: word, checked: chosen.includes(word) });
    return html("label", { className: "inline" }, box, word);
  });
  picker.querySelector("div")?.replaceChildren(...(boxes.length > 0 ? boxes : ["Teach a word first."]));
  summarise(picker);
}

/**
 * @param {string} title
 * @param {string} none What it says while no word is chosen.
 * @returns {Control<string[]>}
 */
export function wordsControl(title, none) {
  const summary = html("summary");
  summary.dataset.none = none;
  const picker = html("details", { className: "picker" }, summary, html("div", { className: "controls" }));
  picker.onchange = () => summarise(picker);
  return {
    element: titled(title, picker),
    read: () => (ticked(picker).length > 0 ? ticked(picker) : undefined),
    write: (words = []) => offerWords(picker, words),
  };
}

derive(
  () => [JSON.stringify(taughtWords())],
  () => {
    for (const picker of document.querySelectorAll(".picker")) offerWords(picker, ticked(picker));
  },
);
