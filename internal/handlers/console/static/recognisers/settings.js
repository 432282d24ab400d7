// The settings of a recogniser, and of each of its words.

import { path, send } from "../lib/api.js";
import { byId, reveal } from "../lib/dom.js";
import { fill, numberIn, objectIn, textIn } from "../lib/fields.js";
import { onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";

const usualWakeSeconds = 5;
const edited = new Choice(/** @type {string | undefined} */ (undefined), () => [state.revision]);

/** @param {string} word */
export function editWord(word) {
  edited.value = word;
}

derive(
  () => [recogniser()],
  () => {
    const { threshold, phrases, wake } = recogniser() ?? {};
    const waking = wake ? ` Live, it waits for ${wake.words.join(" or ")}.` : "";
    byId("recogniser-rule", HTMLElement).textContent = `A word needs a score of ${threshold} to match.${waking}`;
    fill({ threshold, phrases, "wake-words": wake?.words.join(", "), "wake-seconds": wake?.seconds });
  },
);

derive(
  () => [edited.value],
  () => {
    const word = recogniser()?.words.find((candidate) => candidate.word === edited.value);
    const form = byId("word-form", HTMLElement);
    form.hidden = !word;
    byId("word-title", HTMLElement).textContent = `Settings of ${word?.word}`;
    fill({ "word-threshold": word?.threshold, "word-metadata": word?.metadata });
    if (word) reveal(form);
  },
);

async function saveSettings() {
  const words = textIn("wake-words")
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);
  // A threshold that was left alone is not sent, so that one that is the default stays so.
  const threshold = numberIn("threshold") === recogniser()?.threshold ? undefined : numberIn("threshold");
  const wake = words.length > 0 ? { words, seconds: numberIn("wake-seconds") ?? usualWakeSeconds } : null;
  const json = { threshold, wake, phrases: objectIn("phrases", "The phrases") ?? null };
  await send({ method: "PUT", path: path("recognisers", state.name), json });
}

async function saveWord() {
  const threshold = numberIn("word-threshold") ?? null;
  const json = { threshold, metadata: objectIn("word-metadata", "The metadata") ?? null };
  await send({ method: "PUT", path: path("recognisers", state.name, "words", edited.value ?? ""), json });
}

onControls({ "settings-form": () => change(saveSettings), "word-form": () => change(saveWord) });
