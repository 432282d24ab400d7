// The radius: how near a code must be to count, as a distance or as a correlation.

/** @import { Network, Options } from "../../api" */
import { counted } from "../lib/dom.js";
import { numberIn } from "../lib/fields.js";

/**
 * Returns the bound that a field gives, in the terms of the network's kind.
 * @param {Network} network
 * @param {string} id
 * @returns {Options}
 */
export function boundIn(network, id) {
  return network.kind === "binary" ? { max_distance: numberIn(id) } : { min_correlation: numberIn(id) };
}

/**
 * Says what some options' bounds are, or nothing if they have none.
 * @param {Options} options
 */
export function describeBounds({ max_distance: distance, min_correlation: correlation }) {
  const bounds = [];
  if (distance !== undefined) bounds.push(`within ${counted(distance, "bit")}`);
  if (correlation !== undefined) bounds.push(`with a correlation of ${correlation} or more`);
  return bounds.join(" and ");
}

/**
 * Lays options over a network's defaults, as the server does with its bounds.
 * @param {Network} network
 * @param {Options} options
 * @returns {Options}
 */
export function overDefaults({ defaults }, options) {
  return {
    max_distance: options.max_distance ?? defaults.max_distance,
    min_correlation: options.min_correlation ?? defaults.min_correlation,
  };
}
