// The recognisers half of the console: wires its controls to the recogniser that is open.

/** @import { FeatureEvent, Recogniser } from "../../api" */
/** @import { Clip } from "./recognise.js" */
import { act, Latest, onButtons } from "../lib/action.js";
import { send } from "../lib/api.js";
import { byId, counted } from "../lib/dom.js";
import { forEachFile, onFiles, typed } from "../lib/files.js";
import { Shelf } from "../lib/shelf.js";
import { distort, distortionSliders } from "./distortion.js";
import { loadSweeps } from "./examples.js";
import { clearLive, listen } from "./live.js";
import { onMicrophone, stopMicrophone } from "./microphone.js";
import { clearRecognition, recognise } from "./recognise.js";
import { record } from "./recording.js";
import { clearNotes, examplePath, showWords, teach } from "./words.js";

const word = byId("word", HTMLInputElement);
const model = byId("word-model", HTMLSelectElement);
const lateral = byId("lateral", HTMLInputElement);
const recognition = new Latest();
const anyAudio = "application/octet-stream"; // the server tells the format from the bytes

/**
 * The one that is open. The controls that use it are hidden until there is one.
 * @type {Recogniser}
 */
let recogniser;

/**
 * Gives the clip that was tried last, for when a setting changes.
 * @type {(() => Clip) | undefined}
 */
let lastClip;

export const recognisers = new Shelf("recognisers", {
  summary: (/** @type {Recogniser} */ { words, input }) => `${counted(words.length, "word")} in ${input}`,
  settings: () => ({}),
  open,
});

/** @param {Recogniser | undefined} opened */
async function open(opened) {
  if (opened?.name !== recogniser?.name) {
    stopMicrophone();
    recognition.next();
    lastClip = undefined;
    clearNotes();
    clearRecognition();
    clearLive();
  }
  if (!opened) return;
  recogniser = opened;
  byId("recognisers-open", HTMLElement).dataset.input = recogniser.input;
  showWords(recogniser, { onTry: tryExample, onChange: () => recognisers.open() });
}

/** @param {() => Clip} [clip] */
async function tryClip(clip = lastClip) {
  lastClip = clip;
  const options = new URLSearchParams({ model: model.value });
  if (model.value === "spiking" && !lateral.checked) options.set("lateral", "false");
  if (clip) await recognise(recogniser.name, clip(), options, recognition.next());
}

/** @param {File} file */
function tryFile(file) {
  return tryClip(() => ({ file: typed(file, anyAudio) }));
}

/** @param {string} path */
async function tryExample(path) {
  const response = await send({ method: "GET", path, quiet: true, signal: recognition.next() });
  if (recogniser.input === "audio") return tryFile(new File([await response.blob()], "example"));
  /** @type {{events: FeatureEvent[]}} */
  const { events } = await response.json();
  return tryClip(() => ({ json: { events: distort(events) } }));
}

/**
 * @param {Recogniser} target
 * @param {File[]} files
 */
async function teachFiles(target, files) {
  const taught = word.value.trim();
  if (!taught) throw new Error("First type the word that these are examples of.");
  clearNotes();
  await forEachFile(files, (file) => teach(target, taught, typed(file, anyAudio))).finally(() => recognisers.open());
}

async function trySweeps() {
  await recognisers.open(await loadSweeps());
  model.value = "spiking";
  const [first] = recogniser.words;
  await tryExample(examplePath(recogniser, first.word, first.examples[0]));
}

onButtons({ "recognisers-start": trySweeps, "example-sweeps": trySweeps });
for (const setting of [model, lateral, ...distortionSliders]) setting.onchange = () => act(tryClip);
onFiles("teach-files", (files) => teachFiles(recogniser, files));
onFiles("try-file", ([file]) => tryFile(file));
onMicrophone(
  "teach-record",
  async (microphone) => teachFiles(recogniser, [await record(microphone)]),
  () => word.reportValidity(),
);
onMicrophone("try-record", async (microphone) => tryFile(await record(microphone)));
onMicrophone("live", (microphone) => listen(recogniser.name, microphone));
