// The options of a recall: their controls, and what they mean in words.

/** @import { Network, Options } from "../../api" */
import { numberControl } from "../lib/controls.js";
import { counted } from "../lib/dom.js";
import { nameControl } from "../lib/metadata.js";
import { describeFilter } from "./filter.js";

/** Makes the controls that say how near a code must be to count. */
export function boundControls() {
  const radius = numberControl("Radius, in bits that differ", { min: "0" });
  radius.element.classList.add("for-binary");
  const correlation = numberControl("Least correlation (1 is exact)", { min: "-1", max: "1", step: "any" });
  correlation.element.classList.add("for-correlation");
  const similarity = numberControl("Least similarity (1 is exact)", { min: "0", max: "1", step: "any" });
  similarity.element.classList.add("for-tanimoto");
  return { max_distance: radius, min_correlation: correlation, min_similarity: similarity };
}

/** Makes the controls that say what counts as a match. */
export function ruleControls() {
  return {
    ...boundControls(),
    max_false_match: numberControl("False-match chance, at most", { min: "0", max: "1", step: "any" }),
    max_shift: shiftControl(),
  };
}

export function shiftControl() {
  return numberControl("Try shifts (rotations) up to", { min: "0", placeholder: "positions" });
}

export function countControl() {
  return numberControl("How many to list", { min: "1", max: "1000" });
}

export function groupControl() {
  return nameControl("Group codes by", { placeholder: "a name in the metadata" });
}

/**
 * Lays options over a network's defaults, as the server does.
 * @param {Network} network
 * @param {Options} [options]
 * @returns {Options}
 */
export function overDefaults({ defaults }, options = {}) {
  const lifted = options.filter && Object.keys(options.filter).length === 0;
  return { ...defaults, ...options, filter: lifted ? {} : { ...defaults.filter, ...options.filter } };
}

/**
 * Says what some options' bounds are, or nothing if they have none.
 * @param {Options} options
 */
export function describeBounds({ max_distance: distance, min_correlation: correlation, min_similarity: similarity }) {
  const bounds = [];
  if (distance !== undefined) bounds.push(`within ${counted(distance, "bit")}`);
  if (correlation !== undefined) bounds.push(`at a correlation of ${correlation} or more`);
  if (similarity !== undefined) bounds.push(`at a similarity of ${similarity} or more`);
  return bounds.join(" and ");
}

/**
 * Says which codes take part, as the end of a sentence, or nothing if all do.
 * @param {Options} options
 */
export function describeScope({ filter = {} }) {
  return Object.keys(filter).length > 0 ? `, among the codes where ${describeFilter(filter)}` : "";
}

/**
 * Says in a sentence what counts as a match.
 * @param {Options} options
 */
export function describeRule(options) {
  const { max_false_match: chance, max_shift: shift, group_by: key, dynamics } = options;
  const within = describeBounds(options);
  const clauses = [within ? `A match lies ${within}` : "A match is too near to be chance"];
  if (chance !== undefined) clauses.push(`with a false-match chance of at most ${chance}`);
  if (shift) clauses.push(`shifted by up to ${shift}`);
  if (dynamics) clauses.push(`by the model ${dynamics.model ?? "three_layer"}`);
  const grouping = key ? ` Codes with the same “${key}” count as one thing.` : "";
  return `${clauses.join(", ")}${describeScope(options)}.${grouping}`;
}
