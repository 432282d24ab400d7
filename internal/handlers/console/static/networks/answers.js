// What a lookup shows: one answer, a table of them, or votes.

/** @import { Group } from "../../api" */
/** @import { Answer } from "./result.js" */
import { counted, hint, html } from "../lib/dom.js";
import { listing } from "../lib/listing.js";
import { describeMetadata, spellValue } from "../lib/metadata.js";
import { spell } from "./pattern.js";
import { describeChance, explain, nearness, showVerdict } from "./result.js";

/** @param {Answer} answer */
export function showOne(answer) {
  const { match, candidates, truncated } = answer.result;
  const rows = candidates.map((candidate) => ({
    "Nearest codes": candidate.id,
    ...nearness(candidate),
    Metadata: describeMetadata(candidate.metadata) || undefined,
  }));
  return [
    ...showVerdict(answer, { "Stored pattern": match && spell(match.code).text }),
    ...listing("nearest", rows),
    hint(truncated ? "More codes are near enough than are listed." : ""),
  ];
}

/**
 * @param {Answer[]} answers
 * @param {string[]} names Of the probes.
 */
export function showEach(answers, names) {
  const rows = answers.map((answer, i) => {
    const { match, candidates } = answer.result;
    return {
      "Looked up": names[i],
      Answer: explain(answer).label,
      "Nearest code": candidates.at(0)?.id,
      ...nearness(candidates.at(0)),
      "Chance if unrelated": match && describeChance(match.false_match_probability),
      Metadata: describeMetadata(match?.metadata) || undefined,
      Output: match?.output && spell(match.output).text,
    };
  });
  const verdicts = answers.map(explain);
  const matched = verdicts.filter(({ good }) => good).length;
  const reasons = Map.groupBy(
    verdicts.filter(({ good }) => !good),
    ({ label, meaning }) => `${label}. ${meaning}`,
  );
  return [
    html("p", { className: "verdict" }, html("strong", {}, `${matched} of ${answers.length} match`)),
    ...[...reasons].slice(0, 5).map(([reason, { length }]) => hint(`${counted(length, "line")}: ${reason}`)),
    ...listing("answers", rows),
  ];
}

/**
 * @param {Group[]} groups
 * @param {number} probes
 */
export function showVotes(groups, probes) {
  if (groups.length === 0) return [hint(`None of the ${probes} lines matches a code.`)];
  const rows = groups.map(({ value, probes: votes, codes, best }) => ({
    Group: value === null ? "(no value)" : spellValue(value),
    [`Votes of ${probes}`]: votes,
    "Codes hit": codes,
    "Best code": best.id,
    ...nearness(best),
    "Chance if unrelated": describeChance(best.false_match_probability),
  }));
  return listing("votes", rows);
}
