// What was heard, in words and figures.

/** @import { Detection, Recognition } from "../../api" */
import { badge, hint, html, terms } from "../lib/dom.js";
import { describeMetadata } from "../lib/metadata.js";
import { recogniser } from "../lib/state.js";

const candidatesShown = 6;

/** @type {Record<string, string>} */
const reasons = {
  no_words: "No word has been taught yet.",
  silence: "The clip is silent, or too quiet to hear.",
  counter_example: "It is more like a counter-example than any word.",
  below_threshold: "Nothing that was taught scored high enough.",
};

/** @param {Detection} detection */
export function showDetection({ word, text, score, start, end, metadata }) {
  const detail = `score ${score.toFixed(2)}, from ${start.toFixed(2)} to ${end.toFixed(2)} s`;
  const details = [detail, describeMetadata(metadata)].filter(Boolean).join("; ");
  return html("li", {}, html("strong", {}, text ?? word ?? ""), html("span", { className: "hint" }, details));
}

/** @param {Detection} match */
function showMatch({ word, text, phrase, tempo, metadata, words = [] }) {
  const how = phrase ? `the phrase ${phrase}` : `at ${tempo?.toFixed(2)} times the tempo taught`;
  const name = html("strong", {}, text ?? word ?? "");
  return [
    html("p", { className: "verdict" }, name, badge("match", true), html("span", { className: "hint" }, how)),
    terms({ Metadata: describeMetadata(metadata) }),
    html("ol", { className: "parts" }, ...words.map(showDetection)),
  ];
}

/** @param {string} reason */
function explain(reason) {
  const phrasesOnly = reason === "below_threshold" && recogniser()?.phrases;
  return phrasesOnly ? "No whole phrase scored high enough. A word alone does not match." : reasons[reason];
}

/**
 * @param {Recognition} result
 * @param {{asked?: number, usual: number}} thresholds One that was asked for overrides the words' own.
 */
export function showRecognition({ match, reason = "below_threshold", candidates }, { asked, usual }) {
  const verdict = match
    ? showMatch(match)
    : [html("p", { className: "verdict" }, badge("no match", false)), hint(explain(reason))];
  if (candidates.length === 0) return verdict;
  const scores = candidates
    .slice(0, candidatesShown)
    .map(({ word, score }) =>
      html("li", {}, word, html("span", {}, score.toFixed(2)), html("progress", { value: score, ariaHidden: "true" })),
    );
  const best = recogniser()?.words.find(({ word }) => word === candidates[0].word);
  const own = asked === undefined && best?.threshold !== undefined ? `, but ${best.word} needs ${best.threshold}` : "";
  const scale = `A score says how like its examples a word sounded, from 0 to 1. A match needs ${asked ?? usual}${own}.`;
  return [...verdict, html("ul", { className: "scores" }, ...scores), hint(scale)];
}

/** @param {Detection[]} detections */
export function showSpotted(detections) {
  if (detections.length === 0) return [];
  return [
    hint("Listening through the whole clip finds:"),
    html("ol", { className: "parts" }, ...detections.map(showDetection)),
  ];
}
