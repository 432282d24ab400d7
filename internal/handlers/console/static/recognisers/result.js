// What was heard, in words and figures.

/** @import { Detection, Recognition } from "../../api" */
import { badge, hint, html, terms } from "../lib/dom.js";

const candidatesShown = 6;

/** @type {Record<string, string>} */
const reasons = {
  no_words: "No word has been taught yet.",
  silence: "The clip is silent, or too quiet to hear.",
  counter_example: "It is more like a counter-example than any word.",
  below_threshold: "Nothing that was taught scored high enough.",
};

/** @param {Detection} detection */
export function showDetection({ word, text, score, start, end }) {
  const detail = `score ${score.toFixed(2)}, from ${start.toFixed(2)} to ${end.toFixed(2)} s`;
  return html("li", {}, html("strong", {}, text ?? word ?? ""), html("span", { className: "hint" }, detail));
}

/** @param {Detection} match */
function showMatch({ word, text, phrase, tempo, metadata }) {
  const how = phrase ? `the phrase ${phrase}` : `at ${tempo?.toFixed(2)} times the tempo taught`;
  const name = html("strong", {}, text ?? word ?? "");
  return [
    html("p", { className: "verdict" }, name, badge("match", true), html("span", { className: "hint" }, how)),
    terms({ Metadata: metadata && JSON.stringify(metadata) }),
  ];
}

/**
 * @param {Recognition} result
 * @param {number} threshold
 */
export function showRecognition({ match, reason, candidates }, threshold) {
  const verdict = match
    ? showMatch(match)
    : [html("p", { className: "verdict" }, badge("no match", false)), hint(reasons[reason ?? "below_threshold"])];
  if (candidates.length === 0) return verdict;
  const scores = candidates
    .slice(0, candidatesShown)
    .map(({ word, score }) =>
      html("li", {}, word, html("span", {}, score.toFixed(2)), html("progress", { value: score, ariaHidden: "true" })),
    );
  const scale = `A score runs from 0 to 1. A word needs ${threshold.toFixed(2)}, unless it has a threshold of its own.`;
  return [...verdict, html("ul", { className: "scores" }, ...scores), hint(scale)];
}

/** @param {Detection[]} detections */
export function showSpotted(detections) {
  if (detections.length === 0) return [];
  return [
    hint("The clip as a whole is not one word, but listening through it finds:"),
    html("ol", { className: "detections" }, ...detections.map(showDetection)),
  ];
}
