// What a lookup shows: one answer, a table of them, or votes.

/** @import { Group } from "../../api" */
/** @import { Answer } from "./result.js" */
import { caution, counted, figure, hint, html } from "../lib/dom.js";
import { listing } from "../lib/listing.js";
import { describeMetadata } from "../lib/metadata.js";
import { spell } from "./pattern.js";
import {
  chanceOf,
  closeness,
  describeChance,
  describeGroup,
  explain,
  nearness,
  showVerdict,
  unknownKey,
} from "./result.js";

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
  const chance = chanceOf(answer.result);
  return (candidates.length > 0 ? candidates : [undefined]).map((candidate, rank) => {
    const matched = candidate?.id === match?.id ? match : undefined;
    const place = closeness(candidate) === closeness(candidates.at(0)) ? "equally near" : "next nearest";
    return {
      "Looked up": name,
      Answer: rank === 0 ? explain(answer).label : place,
      Group: matched?.group === undefined ? undefined : describeGroup(matched.group),
      Code: candidate?.id,
      ...nearness(candidate),
      "Chance if unrelated": rank === 0 && chance !== undefined ? describeChance(chance) : undefined,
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
  const key = answers[0].options.group_by;
  const matches = answers.flatMap(({ result }) => result.match ?? []);
  const verdicts = answers.map(explain);
  const matched = verdicts.filter(({ good }) => good).length;
  const reasons = Map.groupBy(
    verdicts.filter(({ good }) => !good),
    ({ label, meaning }) => `${label}. ${meaning}`,
  );
  return [
    html("p", { className: "verdict" }, html("strong", {}, `${figure(matched)} of ${figure(answers.length)} match`)),
    ...[...reasons].slice(0, 5).map(([reason, { length }]) => hint(`${counted(length, "line")}: ${reason}`)),
    caution(key && matches.length > 0 && matches.every(({ group = null }) => group === null) ? unknownKey(key) : ""),
    hint(truncated > 0 ? `${counted(truncated, "line")}: ${unlisted}` : ""),
    ...listing("answers", rows),
  ];
}

/**
 * @param {Group[]} groups
 * @param {string} [key] The name in the metadata that was voted for.
 */
export function showVotes(groups, key) {
  if (groups.length === 0) return [hint("None of the patterns matches a code.")];
  const hasRepeats = groups.some(({ probes, distinct }) => distinct < probes);
  const rows = groups.map(({ value, probes, distinct, codes, best }) => ({
    Group: describeGroup(value),
    Votes: distinct,
    "With repeats": hasRepeats ? probes : undefined,
    "Codes hit": codes,
    "Best code": best.id,
    ...nearness(best),
    "Chance if unrelated": describeChance(best.false_match_probability),
  }));
  return [
    caution(key && groups.every(({ value }) => value === null) ? unknownKey(key) : ""),
    hint(hasRepeats ? "Patterns that are identical have one vote between them." : ""),
    ...listing("votes", rows),
  ];
}
