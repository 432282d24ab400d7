// Every model's answer to one probe, side by side.

/** @import { Dynamics, Network, Pattern, Recall } from "../../api" */
import { json, path } from "../lib/api.js";
import { badge, byId, counted, html, messageOf } from "../lib/dom.js";
import { models } from "./models.js";
import { decode } from "./pattern.js";
import { picture } from "./picture.js";

const comparison = byId("comparison", HTMLElement);

export function clearComparison() {
  comparison.replaceChildren();
}

/**
 * @param {Network} network
 * @param {Pattern} probe
 * @param {AbortSignal} signal
 */
export async function compare(network, probe, signal) {
  const tiles = [];
  for (const { label, dynamics } of models[network.kind]) {
    // One model may refuse a network, as too large, that the others serve.
    const parts = await answer(network, probe, dynamics, signal).catch((error) => [caption(messageOf(error))]);
    signal.throwIfAborted();
    tiles.push(html("figure", {}, html("strong", {}, label), ...parts));
    comparison.replaceChildren(...tiles);
  }
}

/**
 * @param {Network} network
 * @param {Pattern} probe
 * @param {Dynamics} dynamics
 * @param {AbortSignal} signal
 */
async function answer(network, probe, dynamics, signal) {
  /** @type {Recall} */
  const result = await json({
    method: "POST",
    path: path("networks", network.name, "recall"),
    json: { probe, dynamics },
    signal,
  });
  const state = result.state ? [picture(decode(result.state, network.length))] : [];
  const name = result.match ? `${result.match.id}, ` : "";
  return [...state, badge(result.outcome), caption(name + counted(result.iterations, "iteration"))];
}

/** @param {string} text */
function caption(text) {
  return html("figcaption", {}, text);
}
