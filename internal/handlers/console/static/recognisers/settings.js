// The settings of a recogniser, and of each of its words.

import { path, send } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId, reveal } from "../lib/dom.js";
import { fill, numberIn } from "../lib/fields.js";
import { onControls } from "../lib/jobs.js";
import { metadataControl } from "../lib/metadata.js";
import { change } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";
import { phrasesControl } from "./phrases.js";
import { wordsControl } from "./picker.js";

const usualWakeSeconds = 5;
const wakeWords = mount("wake-words", wordsControl("Wake word that Listen waits for", "no wake word"));
const phrases = mount("phrases", phrasesControl());
const metadata = mount("word-metadata", metadataControl("Metadata, which comes back with the word"));
const edited = new Choice(/** @type {string | undefined} */ (undefined), () => [state.revision]);

/** @param {string | undefined} word */
export function editWord(word) {
  edited.value = word;
}

function storedSettings() {
  const { threshold, resolution, phrases, wake } = recogniser() ?? {};
  return { threshold, resolution, phrases, wake };
}

function describeRule() {
  const { threshold, phrases = {}, wake } = storedSettings();
  const sentences = [`A match needs a score of ${threshold}, out of 1.`];
  if (Object.keys(phrases).length > 0) sentences.push(`Only phrases match: ${Object.keys(phrases).join(", ")}.`);
  if (wake) sentences.push(`Live, it waits for ${wake.words.join(" or ")}.`);
  return sentences.join(" ");
}

// The settings are compared as text, so that teaching a word leaves a half-made phrase alone.
derive(
  () => [JSON.stringify(storedSettings())],
  () => {
    const stored = storedSettings();
    byId("recogniser-rule", HTMLElement).textContent = describeRule();
    fill({ threshold: stored.threshold, resolution: stored.resolution, "wake-seconds": stored.wake?.seconds });
    wakeWords.write(stored.wake?.words);
    phrases.write(stored.phrases);
  },
);

derive(
  () => [edited.value],
  () => {
    const word = recogniser()?.words.find((candidate) => candidate.word === edited.value);
    const form = byId("word-form", HTMLElement);
    form.hidden = !word;
    byId("word-title", HTMLElement).textContent = `Settings of ${word?.word}`;
    fill({ "word-threshold": word?.threshold });
    metadata.write(word?.metadata);
    if (word) reveal(form);
  },
);

async function saveSettings() {
  const words = wakeWords.read();
  // A threshold that was left alone is not sent, so that one that is the default stays so.
  const threshold = numberIn("threshold") === recogniser()?.threshold ? undefined : numberIn("threshold");
  const wake = words ? { words, seconds: numberIn("wake-seconds") ?? usualWakeSeconds } : null;
  const json = { threshold, resolution: numberIn("resolution"), wake, phrases: phrases.read() ?? null };
  await send({ method: "PUT", path: path("recognisers", state.name), json });
  return "The settings are saved.";
}

async function saveWord() {
  const word = edited.value ?? "";
  const json = { threshold: numberIn("word-threshold") ?? null, metadata: metadata.read() ?? null };
  await send({ method: "PUT", path: path("recognisers", state.name, "words", word), json });
  return `Saved ${word}.`;
}

onControls({
  "settings-form": () => change(saveSettings),
  "word-form": () => change(saveWord),
  "word-cancel": () => editWord(undefined),
});
