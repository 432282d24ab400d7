// The study of the models: damage the chosen code, and watch it come back.

/** @import { Iteration, RecallLine } from "../../api" */
/** @import { Answer } from "./result.js" */
import { lines, path } from "../lib/api.js";
import { byId, table } from "../lib/dom.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { storeAndOpen } from "../lib/shelf.js";
import { derive, network, state } from "../lib/state.js";
import { chosenCode } from "./codes.js";
import { loadCodebook, loadShapes } from "./examples.js";
import { chosenDynamics, ownParameters } from "./models.js";
import { decode, encode } from "./pattern.js";
import { Playback } from "./playback.js";
import { Probe } from "./probe.js";
import { nearness, showVerdict } from "./result.js";

const study = byId("study", HTMLDetailsElement);
const model = byId("model", HTMLSelectElement);
const inside = byId("trace-inside", HTMLInputElement);
const candidatesShown = 5;
const playback = new Playback();
export const probe = new Probe(() => act(recall));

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
    const json = { probe: encode(probe.cells, target.kind), dynamics: chosenDynamics(), include };
    /** @type {AsyncGenerator<RecallLine>} */
    const steps = lines({ method: "POST", path: path("networks", target.name, "recall", "trace"), json, signal });
    /** @type {Iteration[]} */
    const iterations = [];
    for await (const line of steps) {
      if (line.type === "iteration") iterations.push(line);
      else show({ answer: { result: line, probe: json.probe, options: target.defaults }, iterations });
    }
  });
}

derive(
  () => [network()?.length, chosenCode(), study.open],
  () => {
    const [target, code] = [network(), chosenCode()];
    if (!target || !study.open) return;
    probe.load(code ? decode(code, target.length) : Array(target.length).fill(null));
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
    const [target, code] = [network(), chosenCode()];
    const { answer, iterations = [] } = trace.value ?? {};
    byId("recall-answer", HTMLElement).replaceChildren(...(answer ? showAnswer(answer) : []));
    const length = target?.length ?? 1;
    playback.play(length, iterations, code && { id: code.id, cells: decode(code, length) });
  },
);

/** @param {() => Promise<string>} load */
function tryExample(load) {
  storeAndOpen(load, () => {
    study.open = true;
    study.scrollIntoView();
  });
}

onControls({
  "networks-start": () => tryExample(loadShapes),
  "example-shapes": () => tryExample(loadShapes),
  "example-codebook": () => tryExample(loadCodebook),
  recall,
});
for (const setting of [model, inside, byId("own-model", HTMLFormElement)])
  setting.addEventListener("change", () => act(recall));
