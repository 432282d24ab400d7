// The settings of a recogniser, and of each of its words.

import { path, send } from "../lib/api.js";
import { mergePatch } from "../lib/changes.js";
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

/** What the form held before the user touched it. */
let shown = {};

const editedWord = () => recogniser()?.words.find(({ word }) => word === edited.value);

/** @param {string | undefined} word */
export function editWord(word) {
  edited.value = word;
}

function storedSettings() {
  const { threshold, phrases, wake } = recogniser() ?? {};
  return { threshold, phrases, wake };
}

function typedSettings() {
  const words = wakeWords.read();
  const wake = words && { words, seconds: numberIn("wake-seconds") ?? usualWakeSeconds };
  // With no phrases left, a patch must name those that were removed, or it would remove any added elsewhere too.
  return { threshold: numberIn("threshold"), wake, phrases: phrases.read() ?? {} };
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
    fill({ threshold: stored.threshold, "wake-seconds": stored.wake?.seconds });
    wakeWords.write(stored.wake?.words);
    phrases.write(stored.phrases);
    shown = typedSettings();
  },
);

derive(
  () => [edited.value],
  () => {
    const word = editedWord();
    const form = byId("word-form", HTMLElement);
    form.hidden = !word;
    byId("word-title", HTMLElement).textContent = `Settings of ${word?.word}`;
    fill({ "word-threshold": word?.threshold });
    metadata.write(word?.metadata);
    if (word) reveal(form);
  },
);

async function saveSettings() {
  const json = mergePatch(shown, typedSettings());
  await send({ method: "PATCH", path: path("recognisers", state.name), json });
  return "The settings are saved.";
}

async function saveWord() {
  const { word = "", threshold, metadata: stored = {} } = editedWord() ?? {};
  const typed = { threshold: numberIn("word-threshold"), metadata: metadata.read() ?? {} };
  const json = mergePatch({ threshold, metadata: stored }, typed);
  await send({ method: "PATCH", path: path("recognisers", state.name, "words", word), json });
  return `Saved ${word}.`;
}

onControls({
  "settings-form": () => change(saveSettings),
  "word-form": () => change(saveWord),
  "word-cancel": () => editWord(undefined),
});
