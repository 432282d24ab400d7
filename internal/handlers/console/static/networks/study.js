// The study of the models: damage the chosen code, and watch it come back.

/** @import { Iteration, Options, RecallLine } from "../../api" */
/** @import { Cells } from "./pattern.js" */
/** @import { Probes } from "./probes.js" */
/** @import { Answer } from "./result.js" */
import { lines, path } from "../lib/api.js";
import { byId, table } from "../lib/dom.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { storeAndOpen } from "../lib/shelf.js";
import { Choice, derive, network, state } from "../lib/state.js";
import { chosenCode } from "./codes.js";
import { loadCodebook, loadShapes } from "./examples.js";
import { chooseModel, chosenDynamics, ownParameters } from "./models.js";
import { overDefaults } from "./options.js";
import { decode, encode } from "./pattern.js";
import { Playback } from "./playback.js";
import { Probe } from "./probe.js";
import { recallOf } from "./probes.js";
import { nearness, showVerdict } from "./result.js";

const study = byId("study", HTMLDetailsElement);
const model = byId("model", HTMLSelectElement);
const inside = byId("trace-inside", HTMLInputElement);
const candidatesShown = 5;
const playback = new Playback();
export const probe = new Probe(() => act(recall));
/** What was looked up, with its options. It takes the place of the chosen code until another is chosen. */
export const lookedUp = new Choice(/** @type {{cells: Cells, options: Options} | undefined} */ (undefined), () => [
  chosenCode(),
]);
const fetching = new Job("Recalling…");

/** @type {Job<{answer: Answer, iterations: Iteration[]}>} */
const trace = new Job("Recalling…", () => [
  state.revision,
  probe.version,
  model.value,
  ownParameters(),
  inside.checked,
]);

function recall() {
  const target = network();
  if (!target || probe.cells.every((cell) => cell === null)) return;
  trace.start(async (signal, show) => {
    const include = inside.checked ? ["sum", "spectrum"] : undefined;
    const asked = { ...lookedUp.value?.options, dynamics: chosenDynamics() };
    const json = { probe: encode(probe.cells, target.kind), ...asked, include };
    /** @type {AsyncGenerator<RecallLine>} */
    const steps = lines({ method: "POST", path: path("networks", target.name, "recall", "trace"), json, signal });
    /** @type {Iteration[]} */
    const iterations = [];
    for await (const line of steps) {
      if (line.type === "iteration") iterations.push(line);
      else show({ answer: { result: line, options: overDefaults(target, asked) }, iterations });
    }
  });
}

/**
 * Opens the study on a probe that was looked up. The server reads it, since a trace starts with the probe.
 * @param {Probes} probes Of one probe.
 * @param {Options} [options]
 */
export function watch(probes, { dynamics, ...options } = {}) {
  const target = network();
  if (!target) return;
  fetching.start(async (signal) => {
    const call = recallOf(probes, "trace", { ...options, dynamics: { model: "three_layer" } });
    /** @type {AsyncGenerator<Iteration>} */
    const steps = lines({ ...call, quiet: true, signal });
    for await (const { state: first } of steps) {
      // A state has 0 where the probe was unknown, but among real numbers 0 is otherwise a value.
      const hasUnknowns = target.kind === "binary" || /null|\?/.test(probes.text ?? "");
      const cells = decode(first, target.length).map((value) => (hasUnknowns && value === 0 ? null : value));
      chooseModel(dynamics ?? target.defaults.dynamics);
      lookedUp.value = { cells, options };
      openStudy();
      break;
    }
  });
}

function openStudy() {
  study.open = true;
  study.scrollIntoView();
}

function describeStart() {
  if (lookedUp.value) return "Starts from what you looked up, with its options.";
  return chosenCode() ? `Starts from ${chosenCode()?.id}, the code chosen above.` : "Draw a probe, or look one up.";
}

derive(
  () => [network()?.length, chosenCode(), lookedUp.value, study.open],
  () => {
    const [target, code] = [network(), chosenCode()];
    if (!target || !study.open) return;
    byId("study-start", HTMLElement).textContent = describeStart();
    probe.load(lookedUp.value?.cells ?? (code ? decode(code, target.length) : Array(target.length).fill(null)));
    if (lookedUp.value) probe.clearNoise();
    recall();
  },
);

/** @param {Answer} answer */
function showAnswer(answer) {
  const nearest = answer.result.candidates.slice(0, candidatesShown);
  return [...showVerdict(answer), table(nearest.map((code) => ({ "Nearest codes": code.id, ...nearness(code) })))];
}

derive(
  () => [trace.value, network()?.length],
  () => {
    const target = network();
    const code = lookedUp.value ? undefined : chosenCode();
    const { answer, iterations = [] } = trace.value ?? {};
    byId("recall-answer", HTMLElement).replaceChildren(...(answer ? showAnswer(answer) : []));
    const length = target?.length ?? 1;
    playback.play(length, iterations, code && { id: code.id, cells: decode(code, length) });
  },
);

onControls({
  "networks-start": () => storeAndOpen(loadShapes, openStudy),
  "example-shapes": () => storeAndOpen(loadShapes, openStudy),
  "example-codebook": () => storeAndOpen(loadCodebook, openStudy),
  recall,
});
for (const setting of [model, inside, byId("own-model", HTMLFormElement)])
  setting.addEventListener("change", () => act(recall));
