// A recall's result, in words and figures.

/** @import { Nearness, Options, Recall, Value } from "../../api" */
import { badge, caution, hint, html, percent, terms } from "../lib/dom.js";
import { describeMetadata, spellValue } from "../lib/metadata.js";
import { describeBounds } from "./options.js";
import { spell } from "./pattern.js";

/** @typedef {{result: Recall, options: Options}} Answer A result, and what was asked. */

/** The false-match probability up to which the default rule accepts a match. */
const usualLimit = 0.01;

/**
 * Says what a result means, and whether it can be relied on.
 * @param {Answer} answer
 * @returns {{label: string, meaning: string, good: boolean}}
 */
export function explain({ result, options }) {
  const { outcome, reason, match, settled_on: settled, period } = result;
  const within = describeBounds(options);
  if (match) {
    const tie = outcome === "ambiguous" ? "Two or more codes are equally near; this is the first by id. " : "";
    // The usual rule passes a perfect fit that could be chance only if the probe is a complete copy. Other models and
    // a looser rule also pass one of which little is known.
    const { dynamics: { model = "three_layer" } = {}, max_false_match: limit = usualLimit } = options;
    const exactCopy = closeness(match) === 1 && model === "three_layer" && limit <= usualLimit;
    // Even an exact copy is no evidence if the code is blank, and its probability is then 1.
    const chance = match.false_match_probability;
    const doubtful = exactCopy ? chance === 1 : chance > usualLimit;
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

/**
 * Returns the false-match probability of the match, or of the nearest code if that was too high for a match.
 * @param {Recall} result
 */
export function chanceOf({ match, candidates }) {
  return (match ?? candidates.at(0))?.false_match_probability;
}

/** @param {Value} [value] */
export function describeGroup(value = null) {
  if (value === null) return "(no value)";
  // A table's cells are all text, so a group such as 12 would otherwise be shown in quotes.
  return typeof value === "string" ? value : spellValue(value);
}

/** @param {string} key The name in the metadata that codes were to be grouped by. */
export function unknownKey(key) {
  return `No code that matched has “${key}” in its metadata. Check how the name is spelt.`;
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
  const { group_by: key } = answer.options;
  const isGrouped = match?.group !== undefined && match.group !== null;
  const name = match ? [html("strong", {}, isGrouped ? describeGroup(match.group) : match.id)] : [];
  const chance = chanceOf(answer.result);
  return [
    html("p", { className: "verdict" }, ...name, badge(label, good)),
    hint(meaning),
    caution(key && match && !isGrouped ? unknownKey(key) : ""),
    terms({
      "Nearest code of the group": isGrouped && match.id,
      "Chance that something unrelated fits as well": chance !== undefined && describeChance(chance),
      Metadata: describeMetadata(match?.metadata),
      Output: match?.output && spell(match.output).text,
      ...more,
    }),
  ];
}

/**
 * Returns what the network ranks its codes by, which is 1 for a perfect fit.
 * @param {Nearness} [candidate]
 */
export function closeness(candidate) {
  return candidate?.similarity ?? candidate?.correlation;
}

/**
 * Returns the columns that say how near a code is.
 * @param {Nearness} [candidate]
 */
export function nearness(candidate) {
  return {
    "Similarity (1 is exact)": candidate?.similarity?.toFixed(3),
    "Correlation (1 is exact)": candidate?.similarity === undefined ? candidate?.correlation?.toFixed(3) : undefined,
    "Bits that differ": candidate?.distance,
    Shift: candidate?.shift,
  };
}
