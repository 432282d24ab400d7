// The study of the models: damage the chosen code, and watch it come back.

/** @import { Iteration, Recall, RecallLine } from "../../api" */
import { lines, path } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { storeAndOpen } from "../lib/shelf.js";
import { derive, network, state } from "../lib/state.js";
import { chosenCode } from "./codes.js";
import { loadCodebook, loadShapes } from "./examples.js";
import { models } from "./models.js";
import { decode, encode } from "./pattern.js";
import { Playback } from "./playback.js";
import { Probe } from "./probe.js";
import { showResult } from "./result.js";

const study = byId("study", HTMLDetailsElement);
const model = byId("model", HTMLSelectElement);
const playback = new Playback();
export const probe = new Probe(() => act(recall));

/** @type {Job<{result: Recall, iterations: Iteration[]}>} */
const trace = new Job("Recalling…", () => [state.revision, probe.version, model.value]);

function recall() {
  const target = network();
  if (!target || probe.cells.every((cell) => cell === null)) return;
  trace.start(async (signal, show) => {
    const { dynamics } = models[target.kind][model.selectedIndex];
    const json = { probe: encode(probe.cells, target.kind), dynamics };
    /** @type {AsyncGenerator<RecallLine>} */
    const steps = lines({ method: "POST", path: path("networks", target.name, "recall", "trace"), json, signal });
    /** @type {Iteration[]} */
    const iterations = [];
    for await (const line of steps) {
      if (line.type === "iteration") iterations.push(line);
      else show({ result: line, iterations });
    }
  });
}

derive(
  () => [network()?.kind],
  () => model.replaceChildren(...models[network()?.kind ?? "binary"].map(({ label }) => new Option(label))),
);

derive(
  () => [network()?.length, chosenCode(), study.open],
  () => {
    const [target, code] = [network(), chosenCode()];
    if (!target || !study.open) return;
    probe.load(code ? decode(code, target.length) : Array(target.length).fill(null));
    recall();
  },
);

derive(
  () => [trace.value, network()?.length],
  () => {
    const [target, code] = [network(), chosenCode()];
    const { result, iterations = [] } = trace.value ?? {};
    byId("recall-answer", HTMLElement).replaceChildren(...(result ? showResult(result, target?.defaults ?? {}) : []));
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
model.onchange = () => act(recall);
