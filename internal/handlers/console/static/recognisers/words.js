// A recogniser's words: listing, teaching and deleting their examples.

/** @import { Example, Recogniser, Taught } from "../../api" */
import { act } from "../lib/action.js";
import { json, path, send } from "../lib/api.js";
import { byId, html } from "../lib/dom.js";

const notes = byId("teach-status", HTMLElement);

/**
 * @typedef {object} Handlers
 * @property {(examplePath: string) => Promise<void>} onTry
 * @property {() => Promise<void>} onChange
 */

/**
 * @param {Recogniser} recogniser
 * @param {Handlers} handlers
 */
export function showWords(recogniser, handlers) {
  const items = recogniser.words.map(({ word, examples }) => {
    const chips = examples.map((example, i) => chip(recogniser, word, example, i + 1, handlers));
    return html("li", {}, html("strong", {}, word), ...chips);
  });
  byId("words", HTMLElement).replaceChildren(...items);
}

/**
 * @param {Recogniser} recogniser
 * @param {string} word
 * @param {Example} example
 * @param {number} number
 * @param {Handlers} handlers
 */
function chip(recogniser, word, example, number, { onTry, onChange }) {
  const route = examplePath(recogniser, word, example);
  const length = `${(example.end - example.start).toFixed(2)} s`;
  const name = `example ${number} of ${word}`;
  const remove = async () => {
    await send({ method: "DELETE", path: route });
    await onChange();
    byId("word", HTMLElement).focus(); // the button that had the focus is gone
  };
  return html(
    "span",
    { className: "chip" },
    html(
      "button",
      { type: "button", ariaLabel: `Try ${name}, ${length}`, onclick: () => act(() => onTry(route)) },
      `Try ${length}`,
    ),
    html(
      "button",
      { type: "button", ariaLabel: `Delete ${name}`, onclick: () => confirm(`Delete ${name}?`) && act(remove) },
      "×",
    ),
  );
}

/**
 * @param {Recogniser} recogniser
 * @param {string} word
 * @param {Example} example
 */
export function examplePath(recogniser, word, example) {
  return path("recognisers", recogniser.name, "words", word, "examples", example.id);
}

export function clearNotes() {
  notes.replaceChildren();
}

/**
 * Teaches one example, and notes what the server made of it.
 * @param {Recogniser} recogniser
 * @param {string} word
 * @param {File} file
 */
export async function teach(recogniser, word, file) {
  /** @type {Taught} */
  const taught = await json({
    method: "POST",
    path: path("recognisers", recogniser.name, "words", word, "examples"),
    file,
  });
  for (const { start, end, warnings } of taught.examples) {
    notes.append(
      html("li", {}, `${file.name}: kept ${start.toFixed(2)} to ${end.toFixed(2)} s as ${word}.`),
      ...warnings.map(({ message }) => html("li", { className: "warning" }, `Warning: ${message}`)),
    );
  }
}
