// Teaching examples and counter-examples, and what the server made of them.

/** @import { Taught } from "../../api" */
/** @import { Clip, Format } from "./clips.js" */
/** @import { Note } from "../lib/dom.js" */
import { json, path, query } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId, messageOf, note, reveal, sentence } from "../lib/dom.js";
import { textIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { Refusal } from "../lib/refusal.js";
import { refresh } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";
import { clipOf, fetchExample, formatControl } from "./clips.js";
import { onMicrophone } from "./microphone.js";
import { longest, record } from "./recording.js";

const fileFormat = mount("teach-format", formatControl());
const teaching = new Job("Teaching…", () => [], { writes: true });
const recording = new Job("Recording…");
const checking = new Job("Checking…", () => [state.revision]);
/** They speak of the examples as they were, so any later change ends them. */
const notes = new Choice(/** @type {Note[]} */ ([]), () => [state.revision]);

/** @param {string | undefined} word None for the counter-examples. */
export function examplesPath(word) {
  const rest = word === undefined ? ["counter-examples"] : ["words", word, "examples"];
  return path("recognisers", state.name, ...rest);
}

/** @param {Taught["examples"][number]} example */
function warningsOf({ warnings }) {
  return warnings.map(({ message }) => ({ text: sentence(message), warning: true }));
}

/**
 * Teaches all of some clips, or none. They have the same format.
 * @param {string} route
 * @param {Clip[]} clips
 * @param {{signal: AbortSignal, quiet?: boolean}} how
 * @returns {Promise<Taught>}
 */
function post(route, clips, how) {
  const form = clips.map(({ body }) => body.file ?? JSON.stringify(body.json));
  return json({ method: "POST", path: route + query({ ...clips[0].raw }), form, ...how });
}

/**
 * @param {Taught} taught
 * @param {File[]} files
 * @param {Set<string>} known The ids of the examples that the page knew of before.
 * @returns {Note[]}
 */
function describeTaught({ word = "a counter-example", created, examples }, files, known) {
  return examples.flatMap((example, i) => {
    const { id, start, end } = example;
    const isNew = created === examples.length || (created > 0 && !known.has(id));
    known.add(id);
    const kept = `kept ${start.toFixed(2)} to ${end.toFixed(2)} s as ${word}.`;
    const text = isNew ? kept : `already taught as ${word}, so nothing was added.`;
    return [{ text: `${files[i].name}: ${text}` }, ...warningsOf(example)];
  });
}

/**
 * @param {unknown} error
 * @param {File[]} files
 * @param {File} [converting] The file that was being turned into events.
 */
function describeFailure(error, files, converting) {
  if (!(error instanceof Refusal) || error.status >= 500) return messageOf(error);
  const culprit = error.part === undefined ? converting : files[error.part];
  const none = files.length > 1 ? `None of the ${files.length} files was taught.` : "Nothing was taught.";
  return `${culprit ? `${culprit.name}: ` : ""}${error.message} ${none}`;
}

/**
 * @param {string | undefined} word
 * @param {File[]} files
 * @param {Format} [format]
 */
function teach(word, files, format) {
  const { visit } = state;
  const route = examplesPath(word);
  const { words = [], counter_examples: counter = [] } = recogniser() ?? {};
  const known = new Set([...words.flatMap(({ examples }) => examples), ...counter].map(({ id }) => id));
  notes.value = [];
  teaching.start(async (signal) => {
    /** @type {Clip[]} */
    const clips = [];
    /** @type {Note[]} */
    let said;
    try {
      for (const file of files) clips.push(await clipOf(file, format, signal));
      said = describeTaught(await post(route, clips, { signal }), files, known);
    } catch (error) {
      const stopped = "Stopped. The files are taught only if all of them had arrived.";
      said = [
        { text: signal.aborted ? stopped : describeFailure(error, files, files.at(clips.length)), warning: true },
      ];
    }
    const refreshed = refresh();
    if (state.visit === visit) notes.value = said;
    await refreshed;
  });
}

/**
 * Shows an example's warnings as they are now. Teaching it again gives them, and adds nothing.
 * @param {string | undefined} word
 * @param {string} route The example's.
 * @param {string} name
 */
export function review(word, route, name) {
  notes.value = [];
  checking.start(async (signal) => {
    const clip = await fetchExample(route, signal);
    const { examples } = await post(examplesPath(word), [clip], { signal, quiet: true });
    const warnings = examples.flatMap(warningsOf);
    signal.throwIfAborted();
    notes.value = [{ text: warnings.length > 0 ? `About ${name}:` : `Nothing is wrong with ${name}.` }, ...warnings];
  });
}

/** Reads what is to be taught, before any recording starts. It gives nothing if the word is missing. */
function wordToTeach() {
  if (byId("teach-counter", HTMLInputElement).checked) return { word: undefined };
  return byId("word", HTMLInputElement).reportValidity() ? { word: textIn("word") } : undefined;
}

derive(
  () => [notes.value],
  () => {
    const status = byId("teach-status", HTMLElement);
    status.replaceChildren(...notes.value.map(note));
    reveal(status);
  },
);
derive(
  () => [byId("teach-counter", HTMLInputElement).checked],
  () => {
    byId("word", HTMLInputElement).disabled = byId("teach-counter", HTMLInputElement).checked;
  },
);

onFiles("teach-files", (files) => {
  const wanted = wordToTeach();
  if (wanted) teach(wanted.word, files, fileFormat.read());
  else notes.value = [{ text: "First type the word that these are examples of.", warning: true }];
});
onMicrophone("teach-record", recording, () => {
  const wanted = wordToTeach();
  if (!wanted) return undefined;
  const seconds = wanted.word === undefined ? longest.background : longest.word;
  return async (microphone, signal) => teach(wanted.word, [await record(microphone, seconds, signal)]);
});
