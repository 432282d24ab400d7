// Trying one clip: a recording, a file, or an example.

/** @import { FeatureEvent, Heard, Recognition, RecognitionLine, Report, StreamLine } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { Clip, Format } from "./clips.js" */
/** @import { ColumnTrace } from "./workings.js" */
import { json, lines, path, query } from "../lib/api.js";
import { group, mount } from "../lib/controls.js";
import { byId, reveal } from "../lib/dom.js";
import { contentsOf, numberIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { Refusal } from "../lib/refusal.js";
import { storeAndOpen } from "../lib/shelf.js";
import { Choice, derive, recogniser, state } from "../lib/state.js";
import { offerByHand } from "./byhand.js";
import { clipOf, fetchExample, formatControl, madeClip } from "./clips.js";
import { distort } from "./distortion.js";
import { loadSweeps } from "./examples.js";
import { onMicrophone } from "./microphone.js";
import { listeningControls, listeningParameters } from "./options.js";
import { longest, record } from "./recording.js";
import { showRecognition, showSpotted } from "./result.js";
import { showWorkings } from "./workings.js";

/** @typedef {{result?: Recognition, spotted?: Report[], heard?: Heard, columns?: ColumnTrace[]}} Outcome */

const study = byId("word-study", HTMLDetailsElement);
const model = byId("word-model", HTMLSelectElement);
const lateral = byId("lateral", HTMLInputElement);
const forms = ["try-form", "word-study-form"].map((id) => byId(id, HTMLFormElement));
const options = mount("try-options", group(listeningControls()));
const fileFormat = mount("try-format", formatControl());
const answer = byId("word-answer", HTMLElement);

/** Gives the clip that was tried last, for when a setting changes. */
const source = new Choice(/** @type {((signal: AbortSignal) => Promise<Clip>) | undefined} */ (undefined));
/** @type {Job<Outcome>} */
const recognition = new Job("Recognising…", () => [state.revision, source.value, study.open, ...forms.map(contentsOf)]);
const recording = new Job("Recording…");

/** The model can be chosen only while the workings are open, so no hidden setting changes an answer. */
const isSpiking = () => study.open && model.value === "spiking";

/**
 * @param {string} route
 * @param {Clip} clip
 * @param {AbortSignal} signal
 * @returns {Call}
 */
function callWith(route, { body, raw }, signal) {
  const spiking = isSpiking() && { model: "spiking", lateral: lateral.checked, seed: numberIn("spiking-seed") };
  const parameters = { ...listeningParameters(options.read()), ...raw, ...spiking };
  return { method: "POST", path: route + query(parameters), ...body, signal };
}

/**
 * @param {string} route
 * @param {Clip} clip
 * @param {AbortSignal} signal
 * @returns {Promise<Outcome>}
 */
async function recognise(route, clip, signal) {
  if (!study.open) return { result: await json(callWith(`${route}/recognise`, clip, signal)) };
  /** @type {AsyncGenerator<RecognitionLine>} */
  const trace = lines(callWith(`${route}/recognise/trace`, clip, signal));
  /** @type {Outcome & {columns: ColumnTrace[]}} */
  const outcome = { columns: [] };
  for await (const line of trace) {
    if (line.type === "events" || line.type === "samples") outcome.heard = line;
    if (line.type === "column") outcome.columns[line.column] = line;
    if (line.type === "currents") outcome.columns[line.column].currents = line;
    if (line.type === "spikes") outcome.columns[line.column].spikes = line;
    if (line.type === "result") outcome.result = line;
  }
  return outcome;
}

/**
 * Listens through a clip for every word in it. The spiking model cannot, and a stream refuses some clips, such as
 * events that are out of order.
 * @param {string} route
 * @param {Clip} clip
 * @param {AbortSignal} signal
 */
async function spot(route, clip, signal) {
  /** @type {Report[]} */
  const reports = [];
  if (isSpiking()) return reports;
  /** @type {AsyncGenerator<StreamLine>} */
  const stream = lines({ ...callWith(`${route}/stream`, clip, signal), quiet: true });
  try {
    for await (const line of stream) if (line.type !== "end") reports.push(line);
    return reports;
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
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
      // The clip's own answer has its warnings.
      const spotted = (await spot(route, clip, signal)).filter(({ type }) => type === "detection");
      if (spotted.length > (outcome.result?.match ? 1 : 0)) show({ ...outcome, spotted });
    } catch (error) {
      // It may only be too long for a clip.
      const spotted = error instanceof Refusal ? await spot(route, clip, signal) : [];
      if (spotted.length === 0) throw error;
      show({ spotted });
    }
  });
}

/**
 * @param {File} file
 * @param {() => Format | undefined} [format] Is asked at each try, so that a wrong format can be put right.
 */
function tryFile(file, format) {
  source.value = (signal) => clipOf(file, format?.(), signal);
  tryAgain();
}

/** @param {string} route The example's. */
export function tryExample(route) {
  source.value = async (signal) => {
    const clip = await fetchExample(route, signal);
    if (recogniser()?.input !== "events") return clip;
    /** @type {{events: FeatureEvent[]}} */
    const { events } = JSON.parse(await clip.body.file.text());
    return madeClip({ events: distort(events) });
  };
  tryAgain();
}

derive(
  () => [recognition.value],
  () => {
    const { result, spotted = [], heard, columns = [] } = recognition.value ?? {};
    const thresholds = { asked: options.read()?.threshold, usual: heard?.threshold ?? recogniser()?.threshold ?? 0 };
    answer.replaceChildren(...(result ? showRecognition(result, thresholds) : []), ...showSpotted(spotted));
    byId("workings", HTMLElement).hidden = !heard;
    if (heard) showWorkings(heard, columns);
    reveal(answer);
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
for (const form of forms) form.onchange = () => form.reportValidity() && act(tryAgain);
study.ontoggle = () => recognition.busy || recognition.value || tryAgain();
onFiles("try-file", ([file]) => tryFile(file, fileFormat.read));
onMicrophone("try-record", recording, () => {
  source.value = undefined;
  return async (microphone, signal) => {
    const { file, warning } = await record(microphone, longest.clip, signal);
    tryFile(file);
    if (warning) throw new Error(warning);
  };
});
offerByHand("try-hand", "one to try", () => {
  source.value = undefined;
  return (clip) => {
    source.value = async () => madeClip(clip);
    tryAgain();
  };
});

// A gesture's plots show at a glance why it matched or not, so they start open.
derive(
  () => [recogniser()?.input],
  () => {
    if (recogniser()?.input === "samples") study.open = true;
  },
);
