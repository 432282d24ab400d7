// Phrases: named lists of steps, each of which takes some of the taught words.

/** @import { Phrases, Step } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
import { group, listControl, numberControl, textControl, titled } from "../lib/controls.js";
import { hint } from "../lib/dom.js";
import { wordsControl } from "./picker.js";

/** @returns {Control<Step>} */
function stepControl() {
  /** @type {Control<Step>} */
  const step = group(
    {
      words: wordsControl("One of", "choose words"),
      min: numberControl("Fewest times", { min: "0", max: "32", placeholder: "1" }),
      max: numberControl("Most times", { min: "1", max: "32", placeholder: "1" }),
    },
    "step",
  );
  // A step that is left empty must be refused, and not passed over.
  return { ...step, read: () => step.read() ?? {} };
}

/** @returns {Control<{name?: string, steps?: Step[]}>} */
function phraseControl() {
  const name = textControl("Name of the phrase", { required: true });
  /** @type {Control<{name?: string, steps?: Step[]}>} */
  const phrase = group({ name, steps: listControl("step", stepControl) }, "phrase");
  return { ...phrase, write: (value = { steps: [{}] }) => phrase.write(value) };
}

/** @returns {Control<Phrases>} */
export function phrasesControl() {
  const list = listControl("phrase", phraseControl);
  const help = hint(
    "A phrase is taught words, said one after another. A step that may come 0 times is optional. " +
      "Once there is a phrase, only whole phrases match.",
  );
  return {
    element: titled("Phrases", help, list.element),
    read: () => {
      const phrases = new Map();
      for (const { name, steps } of list.read() ?? []) {
        if (phrases.has(name)) throw new Error(`Two phrases are called “${name}”.`);
        if (!steps?.every(({ words }) => words)) throw new Error(`Choose words for every step of “${name}”.`);
        phrases.set(name, steps);
      }
      return phrases.size > 0 ? Object.fromEntries(phrases) : undefined;
    },
    write: (phrases = {}) => list.write(Object.entries(phrases).map(([name, steps]) => ({ name, steps }))),
  };
}
