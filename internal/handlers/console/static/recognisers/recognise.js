// Trying one clip: a recording, a file, or an example.

/** @import { Detection, FeatureEvent, Heard, Recognition, RecognitionLine, StreamLine } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { ColumnTrace } from "./workings.js" */
import { json, lines, path, Refusal, send } from "../lib/api.js";
import { byId, reveal } from "../lib/dom.js";
import { anyAudio, fileOf, onFiles, typed } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { storeAndOpen } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";
import { distort, distortionSliders } from "./distortion.js";
import { loadSweeps } from "./examples.js";
import { onMicrophone } from "./microphone.js";
import { record } from "./recording.js";
import { showRecognition, showSpotted } from "./result.js";
import { showWorkings } from "./workings.js";

/**
 * @typedef {Pick<Call, "file" | "json">} Clip
 * @typedef {{result?: Recognition, spotted?: Detection[], heard?: Heard, columns?: ColumnTrace[]}} Outcome
 */

const study = byId("word-study", HTMLDetailsElement);
const model = byId("word-model", HTMLSelectElement);
const lateral = byId("lateral", HTMLInputElement);
const answer = byId("word-answer", HTMLElement);

/** Gives the clip that was tried last, for when a setting changes. */
const source = new Choice(/** @type {((signal: AbortSignal) => Promise<Clip>) | undefined} */ (undefined));
const settings = () => [study.open, model.value, lateral.checked, ...distortionSliders.map(({ value }) => value)];
/** @type {Job<Outcome>} */
const recognition = new Job("Recognising…", () => [state.revision, source.value, ...settings()]);
const recording = new Job("Recording…");

/**
 * The model can be chosen only while the workings are open, so no hidden setting changes an answer.
 * @param {string} route
 * @param {Clip} clip
 * @param {AbortSignal} signal
 * @returns {Promise<Outcome>}
 */
async function recognise(route, clip, signal) {
  if (!study.open) return { result: await json({ method: "POST", path: `${route}/recognise`, ...clip, signal }) };
  const options = new URLSearchParams({ model: model.value });
  if (model.value === "spiking" && !lateral.checked) options.set("lateral", "false");
  /** @type {AsyncGenerator<RecognitionLine>} */
  const trace = lines({ method: "POST", path: `${route}/recognise/trace?${options}`, ...clip, signal });
  /** @type {Outcome & {columns: ColumnTrace[]}} */
  const outcome = { columns: [] };
  for await (const line of trace) {
    if (line.type === "events") outcome.heard = line;
    if (line.type === "column") outcome.columns[line.column] = line;
    if (line.type === "currents") outcome.columns[line.column].currents = line;
    if (line.type === "spikes") outcome.columns[line.column].spikes = line;
    if (line.type === "result") outcome.result = line;
  }
  return outcome;
}

/**
 * Listens through a recording that is no one word, since it may hold some.
 * @param {string} route
 * @param {Clip} clip
 * @param {AbortSignal} signal
 */
async function spot(route, clip, signal) {
  /** @type {Detection[]} */
  const detections = [];
  if (recogniser()?.input !== "audio") return detections;
  /** @type {AsyncGenerator<StreamLine>} */
  const stream = lines({ method: "POST", path: `${route}/stream`, ...clip, quiet: true, signal });
  for await (const line of stream) if (line.type === "detection") detections.push(line);
  return detections;
}

function tryAgain() {
  const route = path("recognisers", state.name);
  const fetchClip = source.value;
  if (!fetchClip) return;
  recognition.start(async (signal, show) => {
    const clip = await fetchClip(signal);
    try {
      const outcome = await recognise(route, clip, signal);
      show(outcome);
      if (!outcome.result?.match) show({ ...outcome, spotted: await spot(route, clip, signal) });
    } catch (error) {
      // It may only be too long for a clip.
      const spotted = error instanceof Refusal ? await spot(route, clip, signal).catch(() => []) : [];
      if (spotted.length === 0) throw error;
      show({ spotted });
    }
  });
}

/** @param {File} file */
function tryFile(file) {
  source.value = async () => ({ file: typed(file, anyAudio) });
  tryAgain();
}

/** @param {string} route The example's. */
export function tryExample(route) {
  source.value = async (signal) => {
    const response = await send({ method: "GET", path: route, quiet: true, signal });
    if (recogniser()?.input === "audio") return { file: await fileOf(response) };
    /** @type {{events: FeatureEvent[]}} */
    const { events } = await response.json();
    return { json: { events: distort(events) } };
  };
  tryAgain();
}

derive(
  () => [recognition.value],
  () => {
    const { result, spotted = [], heard, columns = [] } = recognition.value ?? {};
    const threshold = heard?.threshold ?? recogniser()?.threshold ?? 0;
    answer.replaceChildren(...(result ? showRecognition(result, threshold) : []), ...showSpotted(spotted));
    byId("workings", HTMLElement).hidden = !heard;
    if (heard) showWorkings(heard, columns);
    if (recognition.value && !study.open) reveal(answer);
  },
);

function trySweeps() {
  storeAndOpen(loadSweeps, () => {
    const [first] = recogniser()?.words ?? [];
    study.open = true;
    tryExample(path("recognisers", state.name, "words", first.word, "examples", first.examples[0].id));
  });
}

onControls({ "recognisers-start": trySweeps, "example-sweeps": trySweeps });
for (const setting of [model, lateral, ...distortionSliders]) setting.onchange = () => act(tryAgain);
study.ontoggle = () => recognition.busy || recognition.value || tryAgain();
onFiles("try-file", ([file]) => tryFile(file));
onMicrophone("try-record", recording, () => {
  source.value = undefined;
  return async (microphone, signal) => tryFile(await record(microphone, signal));
});
