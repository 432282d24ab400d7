// What was heard, in words and figures.

/** @import { Detection, Recognition, Report, Warning } from "../../api" */
import { badge, caution, hint, html, terms } from "../lib/dom.js";
import { describeMetadata } from "../lib/metadata.js";
import { recogniser } from "../lib/state.js";
import { reword } from "../lib/wording.js";

const candidatesShown = 6;

/** @type {Record<string, string>} */
const reasons = {
  no_words: "No word has been taught yet.",
  silence: "The clip is silent or still, or too faint to make out.",
  too_long: "What was said runs on for longer than a phrase may.",
  counter_example: "It is more like a counter-example than any word.",
  ambiguous: "Two answers fit about equally well.",
  below_threshold: "Nothing that was taught scored high enough.",
};

/** @param {Detection} detection */
function showDetection({ word, text, score, start, end, metadata }) {
  const detail = `score ${score.toFixed(2)}, from ${start.toFixed(2)} to ${end.toFixed(2)} s`;
  const details = [detail, describeMetadata(metadata)].filter(Boolean).join("; ");
  return html("li", {}, html("strong", {}, text ?? word ?? ""), html("span", { className: "hint" }, details));
}

/** @param {Warning} warning */
function showWarning({ message }) {
  return caution(reword(message));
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
export function showRecognition({ match, reason = "below_threshold", candidates, warnings = [] }, { asked, usual }) {
  const verdict = match
    ? showMatch(match)
    : [html("p", { className: "verdict" }, badge("no match", false)), hint(explain(reason))];
  verdict.push(...warnings.map(showWarning));
  // The candidates are single words, each scored alone, and say nothing of whether a phrase was said.
  const scored = recogniser()?.phrases ? wholeMatch(match) : candidates.slice(0, candidatesShown);
  if (scored.length === 0) return verdict;
  const best = recogniser()?.words.find(({ word }) => word === scored[0].word && !match?.phrase);
  const own = asked === undefined && best?.threshold !== undefined ? `, but ${best.word} needs ${best.threshold}` : "";
  const scale = `A score says how like the examples it was, from 0 to 1. A match needs ${asked ?? usual}${own}.`;
  return [...verdict, html("ul", { className: "scores" }, ...scored.map(bar)), hint(scale)];
}

/** @param {Detection} [match] */
function wholeMatch(match) {
  return match ? [{ word: match.text ?? match.word ?? "", score: match.score }] : [];
}

/** @param {{word: string, score: number}} candidate */
function bar({ word, score }) {
  const fill = html("progress", { value: score, ariaHidden: "true" });
  return html("li", {}, word, html("span", {}, score.toFixed(2)), fill);
}

/** @param {Report} report */
export function showReport(report) {
  return report.type === "detection" ? showDetection(report) : html("li", {}, showWarning(report));
}

/** @param {Report[]} reports */
export function showSpotted(reports) {
  if (reports.length === 0) return [];
  return [hint("Going through the whole clip finds:"), html("ol", { className: "parts" }, ...reports.map(showReport))];
}
