// A recall's result, in words and figures.

/** @import { Candidate, Options, Probe, Recall } from "../../api" */
import { badge, hint, html, percent, terms } from "../lib/dom.js";
import { describeMetadata } from "../lib/metadata.js";
import { describeBounds } from "./options.js";
import { isComplete, spell } from "./pattern.js";

/** @typedef {{result: Recall, probe: Probe, options: Options}} Answer A result, and what was asked. */

/** The false-match probability up to which the default rule accepts a match. */
const usualLimit = 0.01;

/**
 * Says what a result means, and whether it can be relied on.
 * @param {Answer} answer
 * @returns {{label: string, meaning: string, good: boolean}}
 */
export function explain({ result, probe, options }) {
  const { outcome, reason, match, settled_on: settled, period } = result;
  const within = describeBounds(options);
  if (match) {
    const tie = outcome === "ambiguous" ? "Two or more codes are equally near; this is the first by id. " : "";
    const exactCopy = match.correlation === 1 && isComplete(probe, match.distance !== undefined);
    const doubtful = match.false_match_probability > usualLimit && !exactCopy;
    if (!doubtful) return { label: tie ? "tie" : "match", meaning: tie, good: true };
    const near = within ? `It lies ${within}` : "It is the nearest code";
    return { label: "doubtful", meaning: `${tie}${near}, but something unrelated could fit as well.`, good: false };
  }
  /** @type {Record<string, [label: string, meaning: string]>} */
  const failures = {
    empty: ["no match", "There are no codes to compare it with: the network is empty, or the filter passes none."],
    out_of_bounds: ["no match", `No code lies ${within || "within the radius"}.`],
    chance: ["no match", "The nearest code fits no better than something unrelated might."],
    other_code: ["wrong code", `The model settled on ${settled}, which is not the nearest code.`],
    inverted: ["inverted", `The model settled on the negative of ${settled}.`],
    spurious: ["not a stored code", "The model settled on a pattern that is not stored."],
    oscillating: ["never settled", `The model went round and round ${period} patterns.`],
    max_iterations: ["never settled", "The model was still changing when it ran out of steps."],
  };
  const [label, meaning] = failures[outcome === "no_match" ? (reason ?? "chance") : outcome];
  return { label, meaning, good: false };
}

/** @param {number} chance */
export function describeChance(chance) {
  if (chance < 1e-9) return "under 1 in a billion";
  if (chance > usualLimit) return percent(chance);
  return `about 1 in ${(1 / chance).toLocaleString("en-GB", { maximumSignificantDigits: 2 })}`;
}

/**
 * @param {Answer} answer
 * @param {Record<string, string | undefined>} [more] Further terms to list.
 */
export function showVerdict(answer, more = {}) {
  const { match } = answer.result;
  const { label, meaning, good } = explain(answer);
  const name = match ? [html("strong", {}, match.id)] : [];
  return [
    html("p", { className: "verdict" }, ...name, badge(label, good)),
    hint(meaning),
    terms({
      "Chance that something unrelated fits as well": match && describeChance(match.false_match_probability),
      Metadata: describeMetadata(match?.metadata),
      Output: match?.output && spell(match.output).text,
      ...more,
    }),
  ];
}

/**
 * Returns the columns that say how near a code is.
 * @param {Omit<Candidate, "id">} [candidate]
 */
export function nearness(candidate) {
  return {
    "Correlation (1 is exact)": candidate?.correlation.toFixed(3),
    "Bits that differ": candidate?.distance,
    Shift: candidate?.shift,
  };
}
