// The models that the console offers.

/** @import { Dynamics } from "../../api" */

/** @type {{label: string, dynamics: Dynamics}[]} */
export const models = [
  { label: "three_layer", dynamics: { model: "three_layer" } },
  { label: "hopfield", dynamics: { model: "hopfield", threshold: "hard" } },
  { label: "hopfield, annealed", dynamics: { model: "hopfield", threshold: "annealed" } },
  { label: "projection", dynamics: { model: "projection" } },
  { label: "dense", dynamics: { model: "dense" } },
];
