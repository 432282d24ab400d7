// Looking up what the user types, or a file of it: one pattern, many, or many that vote.

/** @import { Group, Network, Options, Recall } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
/** @import { Probes } from "./probes.js" */
import { json } from "../lib/api.js";
import { group, liftable, mount } from "../lib/controls.js";
import { byId, hint, html, reveal } from "../lib/dom.js";
import { contentsOf, fill, textIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { Choice, derive, network, state } from "../lib/state.js";
import { showEach, showOne, showVotes } from "./answers.js";
import { dynamicsControl } from "./dynamics.js";
import { overridingFilterControl } from "./filter.js";
import { countControl, describeRule, groupControl, overDefaults, ruleControls } from "./options.js";
import { namesOf, recallOf, typedProbes } from "./probes.js";
import { watch } from "./study.js";

const form = byId("lookup-form", HTMLFormElement);
const box = byId("lookup", HTMLTextAreaElement);
const answer = byId("lookup-answer", HTMLElement);

const dynamics = dynamicsControl("the network's own");
const grouping = liftable(groupControl(), "", "Ignore the network's own grouping");
/** @type {Control<Options>} */
const options = mount(
  "lookup-options",
  group({ ...ruleControls(), top_k: countControl(), group_by: grouping, filter: overridingFilterControl(), dynamics }),
);

/** A file, or a stored code whose neighbours were asked for. It stands for the box until something else is typed. */
const chosen = new Choice(/** @type {Probes | undefined} */ (undefined), () => [textIn("lookup")]);
/** @type {Job<HTMLElement[]>} */
const lookup = new Job("Looking up…", () => [state.revision, chosen.value, contentsOf(form)]);

const mayBeSeveral = () => chosen.value?.file !== undefined || textIn("lookup").includes("\n");
const isVoting = () => mayBeSeveral() && textIn("lookup-mode") === "vote";

/**
 * @param {Network} target
 * @returns {Probes}
 */
function givenProbes({ length }) {
  const [text, spelling] = [textIn("lookup"), textIn("lookup-spelling") || undefined];
  if (chosen.value) return { spelling: spelling === "id" ? undefined : spelling, ...chosen.value };
  if (text === "") throw new Error("First type or paste a hash or a list of numbers, or choose a file.");
  return typedProbes(text, spelling, length);
}

/**
 * @param {Network} target
 * @param {Probes} probes
 * @param {Options | undefined} asked
 * @param {AbortSignal} signal
 */
async function ask(target, probes, asked, signal) {
  const applied = overDefaults(target, asked);
  if (isVoting()) {
    const key = textIn("lookup-group") || applied.group_by;
    /** @type {{groups: Group[]}} */
    const { groups } = await json({ ...recallOf(probes, "vote", { ...asked, group_by: key }), signal });
    return showVotes(groups, key);
  }
  if (mayBeSeveral()) {
    // Left to itself, the server lists up to 1,000 codes for each of 10,000 probes.
    /** @type {{results: Recall[]}} */
    const { results } = await json({ ...recallOf(probes, "batch", { ...asked, top_k: applied.top_k ?? 1 }), signal });
    const answers = results.map((result) => ({ result, options: applied }));
    // A file, or a list that runs over several lines, may be one probe after all.
    if (results.length > 1) return showEach(answers, namesOf(probes, results));
  }
  const shown = showOne({ result: await json({ ...recallOf(probes, undefined, asked), signal }), options: applied });
  if (probes.spelling === "id" || target.count === 0) return shown;
  const onclick = () => act(() => watch(probes, asked));
  return [...shown, html("button", { id: "lookup-watch", type: "button", onclick }, "Watch it step by step")];
}

function lookUp() {
  const target = network();
  if (!target) return;
  lookup.start(async (signal, show) => {
    const [probes, asked] = [givenProbes(target), options.read()];
    const reading = probes.spelling ? `It was read as ${probes.spelling}.` : "";
    const how = probes.spelling === "id" ? "A stored code is left out of its own answer." : reading;
    const rule = asked ? describeRule(overDefaults(target, asked)) : "";
    show([...(await ask(target, probes, asked, signal)), hint(`${how} ${rule}`.trim())]);
  });
}

/**
 * Looks for the codes that lie nearest to a stored one.
 * @param {string} id
 */
export function lookUpStored(id) {
  fill({ lookup: id });
  chosen.value = { lines: [id], spelling: "id" };
  lookUp();
}

/** @param {File} file */
function lookUpFile(file) {
  fill({ lookup: "" });
  chosen.value = { file };
  form.requestSubmit();
}

derive(
  () => [mayBeSeveral(), isVoting(), chosen.value],
  () => {
    const file = chosen.value?.file;
    box.placeholder = file ? `The file ${file.name} is looked up, until you type here.` : "";
    byId("lookup-several", HTMLElement).hidden = !mayBeSeveral();
    byId("lookup-grouping", HTMLElement).hidden = !isVoting();
    // A vote runs no model, and has its own field for the groups.
    for (const { element } of [dynamics, grouping]) element.hidden = isVoting();
  },
);

derive(
  () => [lookup.value],
  () => {
    answer.replaceChildren(...(lookup.value ?? []));
    reveal(answer);
  },
);

onControls({ "lookup-form": lookUp });
onFiles("lookup-file", ([file]) => lookUpFile(file));
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  form.requestSubmit();
};
