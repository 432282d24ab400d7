// The models that the study offers: some as they come, and one with the user's own parameters.

/** @import { Dynamics, Network } from "../../api" */
import { mount } from "../lib/controls.js";
import { byId } from "../lib/dom.js";
import { contentsOf } from "../lib/fields.js";
import { derive, network } from "../lib/state.js";
import { dynamicsControl } from "./dynamics.js";

/** @type {Record<Network["kind"], {label: string, dynamics: Dynamics}[]>} */
const presets = {
  binary: [
    { label: "three_layer", dynamics: { model: "three_layer" } },
    { label: "hopfield", dynamics: { model: "hopfield", threshold: "hard" } },
    { label: "hopfield, annealed", dynamics: { model: "hopfield", threshold: "annealed" } },
    { label: "projection", dynamics: { model: "projection" } },
    { label: "dense", dynamics: { model: "dense" } },
  ],
  // A threshold would flatten an analogue code.
  analogue: [
    { label: "three_layer", dynamics: { model: "three_layer" } },
    { label: "hopfield, linear", dynamics: { model: "hopfield", threshold: "linear" } },
    { label: "projection, linear", dynamics: { model: "projection", threshold: "linear" } },
    { label: "dense", dynamics: { model: "dense" } },
  ],
};

const ownLabel = "your own";
const choice = byId("model", HTMLSelectElement);
const ownForm = byId("own-model", HTMLFormElement);
const own = mount("own-model", dynamicsControl("the network's own"));

function usualModels() {
  const { kind = "binary", measure } = network() ?? {};
  // The other models are built on correlation.
  return measure === "tanimoto" ? presets[kind].slice(0, 1) : presets[kind];
}

/** Returns the models to compare, which include the user's own while it is chosen. */
export function models() {
  const usual = usualModels();
  return choice.value === ownLabel ? [...usual, { label: ownLabel, dynamics: own.read() ?? {} }] : usual;
}

export function chosenDynamics() {
  return models()[choice.selectedIndex].dynamics;
}

/** @param {Dynamics} [dynamics] With none, the usual model is chosen. */
export function chooseModel(dynamics) {
  choice.selectedIndex = dynamics ? choice.length - 1 : 0;
  own.write(dynamics);
}

/** Returns a cause that changes when the list of models does. */
export function ownParameters() {
  return choice.value === ownLabel && contentsOf(ownForm);
}

derive(
  () => [network()?.kind, network()?.measure],
  () => {
    const labels = usualModels().map(({ label }) => label);
    choice.replaceChildren(...[...labels, ownLabel].map((label) => new Option(label)));
  },
);
derive(
  () => [choice.value],
  () => {
    ownForm.hidden = choice.value !== ownLabel;
  },
);
