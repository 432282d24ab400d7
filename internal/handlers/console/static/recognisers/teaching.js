// Teaching examples and counter-examples, and what the server made of them.

/** @import { Taught } from "../../api" */
/** @import { Clip } from "./clips.js" */
/** @import { Note } from "../lib/dom.js" */
import { json, path, query } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId, messageOf, note, reveal } from "../lib/dom.js";
import { textIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { Refusal } from "../lib/refusal.js";
import { report } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";
import { reword } from "../lib/wording.js";
import { offerByHand } from "./byhand.js";
import { clipOf, fetchExample, formatControl, madeClip } from "./clips.js";
import { onMicrophone } from "./microphone.js";
import { longest, record } from "./recording.js";

/** @typedef {{name: string, read: (signal: AbortSignal) => Promise<Clip>}} Source A file, or a take, to teach. */

const fileFormat = mount("teach-format", formatControl());
/** @type {Job<void>} */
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
  return warnings.map(({ message }) => ({ text: reword(message), warning: true }));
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
 * @param {Source[]} sources
 * @param {Set<string>} known The ids of the examples that the page knew of before.
 * @returns {Note[]}
 */
function describeTaught({ word = "a counter-example", created, examples }, sources, known) {
  return examples.flatMap((example, i) => {
    const { id, start, end } = example;
    const isNew = created === examples.length || (created > 0 && !known.has(id));
    known.add(id);
    const kept = `kept ${start.toFixed(2)} to ${end.toFixed(2)} s as ${word}.`;
    const text = isNew ? kept : `already taught as ${word}, so nothing was added.`;
    return [{ text: `${sources[i].name}: ${text}` }, ...warningsOf(example)];
  });
}

/**
 * @param {unknown} error
 * @param {Source[]} sources
 * @param {Source} [converting] The file that was being turned into events.
 */
function describeFailure(error, sources, converting) {
  if (!(error instanceof Refusal) || error.status >= 500) return messageOf(error);
  const culprit = error.part === undefined ? converting : sources[error.part];
  const none = sources.length > 1 ? `None of the ${sources.length} files was taught.` : "Nothing was taught.";
  return `${culprit ? `${culprit.name}: ` : ""}${error.message} ${none}`;
}

/**
 * @param {string | undefined} word
 * @param {Source[]} sources
 * @param {string} [warning] About how they were made.
 */
function teach(word, sources, warning) {
  const route = examplesPath(word);
  const { words = [], counter_examples: counter = [] } = recogniser() ?? {};
  const known = new Set([...words.flatMap(({ examples }) => examples), ...counter].map(({ id }) => id));
  notes.value = [];
  teaching.start(async (signal, show) => {
    /** @type {Clip[]} */
    const clips = [];
    /** @type {Note[]} */
    let said;
    try {
      for (const source of sources) clips.push(await source.read(signal));
      said = describeTaught(await post(route, clips, { signal }), sources, known);
    } catch (error) {
      const stopped = "Stopped. The examples are taught only if all of them had arrived.";
      const text = signal.aborted ? stopped : describeFailure(error, sources, sources.at(clips.length));
      said = [{ text, warning: true }];
    }
    if (warning) said.push({ text: warning, warning: true });
    const inView = show();
    await report(said, inView ? notes : undefined);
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

/** Returns the word to teach, or undefined for a counter-example. It is read when a take starts. */
function startTeaching() {
  // What was said of the last take would seem to be about this one.
  notes.value = [];
  if (byId("teach-counter", HTMLInputElement).checked) return undefined;
  if (textIn("word") === "") {
    byId("word", HTMLInputElement).focus();
    throw new Error("First type the word that you are teaching.");
  }
  return textIn("word");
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
  const format = fileFormat.read();
  teach(
    startTeaching(),
    files.map((file) => ({ name: file.name, read: (signal) => clipOf(file, format, signal) })),
  );
});
onMicrophone("teach-record", recording, () => {
  const word = startTeaching();
  const seconds = word === undefined ? longest.counterExample : longest.clip;
  return async (microphone, signal) => {
    const { file, warning } = await record(microphone, seconds, signal);
    teach(word, [{ name: "The recording", read: async () => ({ body: { file } }) }], warning);
  };
});
offerByHand("teach-hand", "an example", () => {
  const word = startTeaching();
  return (clip, name) => teach(word, [{ name, read: async () => madeClip(clip) }]);
});
