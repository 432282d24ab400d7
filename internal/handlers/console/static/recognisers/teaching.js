// Teaching examples and counter-examples, and what the server made of them.

/** @import { Taught } from "../../api" */
/** @import { Clip, Format } from "./clips.js" */
/** @import { Note } from "../lib/dom.js" */
import { json, path, query } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId, messageOf, note, reveal } from "../lib/dom.js";
import { textIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { refresh } from "../lib/shelf.js";
import { Choice, derive, state } from "../lib/state.js";
import { clipOf, fetchExample, formatControl } from "./clips.js";
import { onMicrophone } from "./microphone.js";
import { record } from "./recording.js";

const fileFormat = mount("teach-format", formatControl());
const teaching = new Job("Teaching…", () => [], { writes: true });
const recording = new Job("Recording…");
const checking = new Job("Checking…", () => [state.revision]);
/** They speak of the examples as they were, so any later change ends them. */
const notes = new Choice(/** @type {Note[]} */ ([]), () => [state.revision]);

/** @param {string | undefined} word None for the counter-examples. */
export function examplesPath(word) {
  const route = path("recognisers", state.name);
  return word === undefined ? `${route}/counter-examples` : `${route}/words/${encodeURIComponent(word)}/examples`;
}

/** @param {Taught} taught */
function warningsOf({ examples }) {
  return examples.flatMap(({ warnings }) => warnings.map(({ message }) => ({ text: message, warning: true })));
}

/**
 * @param {string} route
 * @param {Clip} clip
 * @param {{signal: AbortSignal, quiet?: boolean}} how
 * @returns {Promise<Taught>}
 */
function post(route, { body, raw }, how) {
  return json({ method: "POST", path: route + query({ ...raw }), ...body, ...how });
}

/**
 * @param {string | undefined} word
 * @param {File[]} files
 * @param {Format} [format]
 */
function teach(word, files, format) {
  const { visit } = state;
  const route = examplesPath(word);
  const as = word ?? "a counter-example";
  notes.value = [];
  teaching.start(async (signal) => {
    /** @type {Note[]} */
    const said = [];
    for (const file of files) {
      try {
        const taught = await post(route, await clipOf(file, format, signal), { signal });
        const [{ start, end }] = taught.examples;
        const kept = `kept ${start.toFixed(2)} to ${end.toFixed(2)} s as ${as}.`;
        const text = taught.created > 0 ? kept : `already taught as ${as}, so nothing was added.`;
        said.push({ text: `${file.name}: ${text}` }, ...warningsOf(taught));
      } catch (error) {
        if (signal.aborted) break;
        said.push({ text: `${file.name}: ${messageOf(error)}`, warning: true });
      }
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
    const warnings = warningsOf(await post(examplesPath(word), clip, { signal, quiet: true }));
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
  return wanted && (async (microphone, signal) => teach(wanted.word, [await record(microphone, signal)]));
});
