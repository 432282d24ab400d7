// A recall's result, in words and figures.

/** @import { Candidate, Options, Recall } from "../../api" */
import { badge, hint, html, table, terms } from "../lib/dom.js";
import { describeBounds } from "./options.js";

/** The false-match probability up to which the default rule accepts a match. */
const usualLimit = 0.01;
const candidatesShown = 100;

/** @type {Record<string, [label: string, meaning: string]>} */
const failures = {
  other_code: ["wrong code", "The model settled on a stored code that is not the nearest."],
  inverted: ["inverted", "The model settled on the negative of a stored code."],
  spurious: ["not a stored code", "The model settled on a pattern that is not stored."],
  oscillating: ["never settled", "The model went back and forth between two patterns."],
  max_iterations: ["never settled", "The model was still changing when it ran out of steps."],
};

/**
 * Says what a result means, and whether it can be relied on.
 * @param {Recall} result
 * @param {Options} bounds
 * @returns {{label: string, meaning: string, good: boolean}}
 */
export function explain({ outcome, reason, match }, bounds) {
  const within = describeBounds(bounds);
  if (match) {
    const tie = outcome === "ambiguous" ? "Two or more codes are equally near; this is the first by id. " : "";
    const doubtful = match.false_match_probability > usualLimit && match.correlation < 1;
    if (!doubtful) return { label: tie ? "tie" : "match", meaning: tie, good: true };
    const near = within ? `It lies ${within}` : "It is the nearest code";
    return { label: "doubtful", meaning: `${tie}${near}, but something unrelated could fit as well.`, good: false };
  }
  /** @type {Record<string, string>} */
  const reasons = {
    empty: "There are no codes to compare it with: the network is empty, or the filter passes none.",
    out_of_bounds: `No code lies ${within || "within the radius"}.`,
    chance: "The nearest code fits no better than something unrelated might.",
  };
  const [label, meaning] = failures[outcome] ?? ["no match", reasons[reason ?? "chance"]];
  return { label, meaning, good: false };
}

/** @param {number} chance */
export function describeChance(chance) {
  if (chance < 1e-9) return "under 1 in a billion";
  if (chance > usualLimit) return `${Math.round(100 * chance)}%`;
  return `about 1 in ${(1 / chance).toLocaleString("en-GB", { maximumSignificantDigits: 2 })}`;
}

/**
 * @param {Recall} result
 * @param {Options} bounds
 */
export function showResult(result, bounds) {
  const { match, candidates } = result;
  const { label, meaning, good } = explain(result, bounds);
  const name = match ? [html("strong", {}, match.id)] : [];
  return [
    html("p", { className: "verdict" }, ...name, badge(label, good)),
    hint(meaning),
    terms({
      "Chance that something unrelated fits as well": match && describeChance(match.false_match_probability),
      Metadata: match && Object.keys(match.metadata).length > 0 && JSON.stringify(match.metadata),
      Output: match?.output && JSON.stringify(match.output),
    }),
    ...(candidates.length > 0 ? [candidateTable(candidates.slice(0, candidatesShown))] : []),
    hint(result.truncated || candidates.length > candidatesShown ? "More codes lie within the radius." : ""),
  ];
}

/** @param {Candidate[]} candidates */
function candidateTable(candidates) {
  const [{ distance, shift }] = candidates;
  const heads = ["Nearest codes", "Correlation (1 is exact)"];
  if (distance !== undefined) heads.push("Bits that differ");
  if (shift !== undefined) heads.push("Shift");
  const cells = (/** @type {Candidate} */ c) => [c.id, c.correlation.toFixed(3), c.distance, c.shift];
  return table(heads, candidates.map(cells));
}
