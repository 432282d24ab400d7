// The networks half of the console: wires its controls to the network that is open.

/** @import { Iteration, Network, RecallLine } from "../../api" */
import { act, Latest, onButtons } from "../lib/action.js";
import { lines, path } from "../lib/api.js";
import { byId, counted } from "../lib/dom.js";
import { forEachFile, onFiles } from "../lib/files.js";
import { Shelf } from "../lib/shelf.js";
import { clearComparison, compare } from "./compare.js";
import { loadCodebook, loadShapes } from "./examples.js";
import { showCodes } from "./gallery.js";
import { models } from "./models.js";
import { encode } from "./pattern.js";
import { Playback } from "./playback.js";
import { Probe } from "./probe.js";
import { showResult } from "./result.js";
import { clearSimulation, simulate } from "./simulation.js";
import { upload } from "./upload.js";

const model = byId("model", HTMLSelectElement);
const probe = new Probe(() => act(recall));
const playback = new Playback();
const jobs = { recall: new Latest(), compare: new Latest(), simulate: new Latest() };

/**
 * The one that is open. The controls that use it are hidden until there is one.
 * @type {Network}
 */
let network;

export const networks = new Shelf("networks", {
  summary: (/** @type {Network} */ { count, length, kind }) =>
    `${counted(count, "code")} of ${counted(length, kind === "binary" ? "bit" : "value")}`,
  settings: (form) => ({ length: Number(form.get("length")), kind: form.get("kind") }),
  open,
});

/**
 * @param {Network | undefined} opened
 * @param {AbortSignal} signal
 */
async function open(opened, signal) {
  for (const job of Object.values(jobs)) job.next();
  if (!opened) return;
  network = opened;
  model.replaceChildren(...models[network.kind].map(({ label }) => new Option(label)));
  showResult();
  clearComparison();
  clearSimulation();
  playback.play(network, []);
  probe.load(Array(network.length).fill(null));
  const first = await showCodes(network, signal, (cells) => {
    probe.load(cells);
    act(recall);
  });
  if (first) probe.load(first);
}

async function recall() {
  const signal = jobs.recall.next();
  const json = {
    probe: encode(probe.cells, network.kind),
    dynamics: models[network.kind][model.selectedIndex].dynamics,
  };
  /** @type {Iteration[]} */
  const iterations = [];
  /** @type {AsyncGenerator<RecallLine>} */
  const trace = lines({ method: "POST", path: path("networks", network.name, "recall", "trace"), json, signal });
  showResult();
  for await (const line of trace) {
    if (line.type === "iteration") iterations.push(line);
    if (line.type === "result") {
      showResult(line);
      playback.play(network, iterations);
    }
  }
}

/** @param {() => Promise<string>} load */
async function tryExample(load) {
  await networks.open(await load());
  await recall();
}

onButtons({
  "networks-start": () => tryExample(loadShapes),
  "example-shapes": () => tryExample(loadShapes),
  "example-codebook": () => tryExample(loadCodebook),
  recall,
  compare: () => compare(network, encode(probe.cells, network.kind), jobs.compare.next()),
  simulate: () => simulate(network, jobs.simulate.next()),
});

model.onchange = () => act(recall);
onFiles("upload", async (files) => {
  const target = network; // the user may open another meanwhile
  await forEachFile(files, (file) => upload(target, file)).finally(() => networks.open());
});
