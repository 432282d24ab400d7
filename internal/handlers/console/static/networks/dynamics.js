// A model and its parameters. Only those that apply are shown, since the server refuses the others.

/** @import { Dynamics } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
import { choiceControl, group, named, numberControl } from "../lib/controls.js";

/** @type {Record<string, string>} */
const usualThresholds = { three_layer: "annealed", hopfield: "hard", projection: "hard", dense: "linear" };

/**
 * @param {string} noModel What it means to choose no model.
 * @returns {Control<Dynamics>}
 */
export function dynamicsControl(noModel) {
  /** @type {[string, undefined]} */
  const usual = ["the usual", undefined];
  const automatic = { min: "0", step: "any", placeholder: "to suit the codes" };
  const controls = {
    model: choiceControl("Model", [[noModel, undefined], ...named(Object.keys(usualThresholds))]),
    threshold: choiceControl("Threshold", [usual, ...named(["hard", "soft", "annealed", "linear"])]),
    gain: numberControl("Gain", automatic),
    start_gain: numberControl("Start gain", automatic),
    anneal_rate: numberControl("Anneal rate", { min: "0", max: "1", step: "any", placeholder: "0.5" }),
    beta: numberControl("Sharpness (beta)", automatic),
    gate: numberControl("Codes that compete (0 is all)", { min: "0", placeholder: "4" }),
    self_connections: choiceControl("Self-connections", [usual, ["on", true], ["off", false]]),
    update: choiceControl("Update", [usual, ...named(["synchronous", "asynchronous"])]),
    seed: numberControl("Seed of the order", { placeholder: "0" }),
    max_iterations: numberControl("Most iterations", { min: "1", max: "100000", placeholder: "1000" }),
  };
  /** @type {Control<Dynamics>} */
  const all = group(controls);

  function showWhatApplies() {
    const model = controls.model.read();
    const threshold = controls.threshold.read() ?? usualThresholds[model ?? ""];
    /** @type {Record<string, boolean | undefined>} */
    const applies = {
      gain: threshold !== "hard",
      start_gain: threshold === "annealed",
      anneal_rate: threshold === "annealed",
      beta: model === "dense",
      gate: model === "three_layer",
      self_connections: model !== "dense",
      seed: controls.update.read() === "asynchronous",
    };
    for (const [name, { element }] of Object.entries(controls)) {
      element.hidden = name !== "model" && (model === undefined || applies[name] === false);
    }
  }

  all.element.onchange = showWhatApplies;
  return {
    ...all,
    write: (dynamics) => {
      all.write(dynamics && { model: "three_layer", ...dynamics });
      showWhatApplies();
    },
  };
}
