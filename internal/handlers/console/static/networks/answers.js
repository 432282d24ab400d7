// What a lookup shows: one answer, a table of them, or votes.

/** @import { Group } from "../../api" */
/** @import { Answer } from "./result.js" */
import { counted, hint, html } from "../lib/dom.js";
import { listing } from "../lib/listing.js";
import { describeMetadata, spellValue } from "../lib/metadata.js";
import { spell } from "./pattern.js";
import { describeChance, explain, nearness, showVerdict } from "./result.js";

const unlisted = "More codes are near enough than are listed. Options can list up to 1,000.";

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
    hint(truncated ? unlisted : ""),
  ];
}

/**
 * Returns a row for each code that is listed, or one that says that none is.
 * @param {Answer} answer
 * @param {string} name Of the probe.
 */
function rowsOf(answer, name) {
  const { match, candidates } = answer.result;
  return (candidates.length > 0 ? candidates : [undefined]).map((candidate, rank) => {
    const matched = candidate?.id === match?.id ? match : undefined;
    const place = candidate?.correlation === candidates.at(0)?.correlation ? "equally near" : "next nearest";
    return {
      "Looked up": name,
      Answer: rank === 0 ? explain(answer).label : place,
      Code: candidate?.id,
      ...nearness(candidate),
      "Chance if unrelated": matched && describeChance(matched.false_match_probability),
      Metadata: describeMetadata(candidate?.metadata) || undefined,
      Output: matched?.output && spell(matched.output).text,
    };
  });
}

/**
 * @param {Answer[]} answers
 * @param {string[]} names Of the probes.
 */
export function showEach(answers, names) {
  const rows = answers.flatMap((answer, i) => rowsOf(answer, names[i]));
  const truncated = answers.filter(({ result }) => result.truncated).length;
  const verdicts = answers.map(explain);
  const matched = verdicts.filter(({ good }) => good).length;
  const reasons = Map.groupBy(
    verdicts.filter(({ good }) => !good),
    ({ label, meaning }) => `${label}. ${meaning}`,
  );
  return [
    html("p", { className: "verdict" }, html("strong", {}, `${matched} of ${answers.length} match`)),
    ...[...reasons].slice(0, 5).map(([reason, { length }]) => hint(`${counted(length, "line")}: ${reason}`)),
    hint(truncated > 0 ? `${counted(truncated, "line")}: ${unlisted}` : ""),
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
