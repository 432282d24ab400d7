// Looking up what the user types: one pattern, or several that vote.

/** @import { Group, Network, Options, Probe, Recall } from "../../api" */
import { json, path } from "../lib/api.js";
import { byId, counted, hint, reveal, table } from "../lib/dom.js";
import { field, fill, numberIn, objectIn, textIn } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { derive, network, state } from "../lib/state.js";
import { boundIn, overDefaults } from "./options.js";
import { readPatterns } from "./pattern.js";
import { describeChance, showResult } from "./result.js";

const form = byId("lookup-form", HTMLFormElement);
const answer = byId("lookup-answer", HTMLElement);
const groupsShown = 100;

/** @type {Job<{result?: Recall, groups?: Group[], probes: Probe[], bounds: Options}>} */
const lookup = new Job("Looking up…", () => [
  state.revision,
  ...[...new FormData(form).values()].map((value) => String(value).trim()),
]);

/** @param {Network} target */
function readOptions(target) {
  const filter = objectIn("lookup-filter", "The filter");
  return { ...boundIn(target, "lookup-radius"), filter, max_shift: numberIn("lookup-shift") };
}

function lookUp() {
  const target = network();
  if (!target) return;
  lookup.start(async (signal, show) => {
    const probes = readPatterns(textIn("lookup"), textIn("lookup-spelling"), target);
    const options = readOptions(target);
    const asked = { probes, bounds: overDefaults(target, options) };
    const route = path("networks", target.name, "recall");
    if (probes.length === 1) {
      const body = { probe: probes[0], ...options, top_k: numberIn("lookup-count") };
      show({ ...asked, result: await json({ method: "POST", path: route, json: body, signal }) });
      return;
    }
    const body = { probes, ...options, group_by: textIn("lookup-group") || undefined, top_k: groupsShown };
    /** @type {{groups: Group[]}} */
    const { groups } = await json({ method: "POST", path: `${route}/vote`, json: body, signal });
    show({ ...asked, groups });
  });
}

/**
 * Looks for the codes that lie nearest to a stored one.
 * @param {string} id
 */
export function lookUpStored(id) {
  fill({ lookup: id, "lookup-spelling": "id" });
  lookUp();
}

/**
 * @param {Group[]} groups
 * @param {number} probes
 */
function showVotes(groups, probes) {
  if (groups.length === 0) return [hint(`None of the ${probes} lines matches a code.`)];
  const rows = groups.map(({ value, probes: votes, best }) => [
    typeof value === "string" ? value : JSON.stringify(value),
    votes,
    best.id,
    describeChance(best.false_match_probability),
  ]);
  return [table(["Group", `Votes of ${probes}`, "Best code", "Chance if unrelated"], rows)];
}

derive(
  () => [lookup.value],
  () => {
    answer.replaceChildren();
    if (!lookup.value) return;
    const { result, groups = [], probes, bounds } = lookup.value;
    const reading = hint(`Read as ${counted(probes.length, "pattern")} in ${Object.keys(probes[0])[0]}.`);
    answer.append(...(result ? showResult(result, bounds) : showVotes(groups, probes.length)), reading);
    reveal(answer);
  },
);

onControls({ "lookup-form": lookUp });
field("lookup").addEventListener("keydown", (event) => {
  if (!(event instanceof KeyboardEvent) || event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  form.requestSubmit();
});
