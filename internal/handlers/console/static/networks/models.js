// The models that the console offers.

/** @import { Dynamics, Network } from "../../api" */

/** @type {Record<Network["kind"], {label: string, dynamics: Dynamics}[]>} */
export const models = {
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
