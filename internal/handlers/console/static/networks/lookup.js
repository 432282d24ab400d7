// Looking up what the user types, or a file of it: one pattern, many, or many that vote.

/** @import { Group, Network, Options, Probe, Recall } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
/** @import { Line } from "./reading.js" */
import { json, path } from "../lib/api.js";
import { group, mount } from "../lib/controls.js";
import { byId, counted, hint, html, reveal } from "../lib/dom.js";
import { contentsOf, fill, textIn } from "../lib/fields.js";
import { onFiles } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { Choice, derive, network, state } from "../lib/state.js";
import { showEach, showOne, showVotes } from "./answers.js";
import { dynamicsControl } from "./dynamics.js";
import { overridingFilterControl } from "./filter.js";
import { countControl, describeRule, overDefaults, ruleControls } from "./options.js";
import { readLines } from "./reading.js";
import { watch } from "./study.js";

const form = byId("lookup-form", HTMLFormElement);
const answer = byId("lookup-answer", HTMLElement);
const largestFile = 16 << 20;

const dynamics = dynamicsControl("the network's own");
/** @type {Control<Options>} */
const options = mount(
  "lookup-options",
  group({ ...ruleControls(), top_k: countControl(), filter: overridingFilterControl(), dynamics }),
);

/** The stored code whose neighbours were asked for, until something else is typed. */
const stored = new Choice(/** @type {string | undefined} */ (undefined), () => [textIn("lookup")]);
/** @type {Job<HTMLElement[]>} */
const lookup = new Job("Looking up…", () => [state.revision, contentsOf(form)]);
const reading = new Job("Reading…");

const hasSeveralLines = () => textIn("lookup").includes("\n");
const isVoting = () => hasSeveralLines() && textIn("lookup-mode") === "vote";

/**
 * @param {Probe} probe
 * @param {Options} [asked]
 */
function watchButton(probe, asked) {
  const onclick = () => act(() => watch(probe, asked));
  return html("button", { id: "lookup-watch", type: "button", onclick }, "Watch it step by step");
}

/**
 * @param {Network} target
 * @param {Line[]} lines
 * @param {Options | undefined} asked
 * @param {AbortSignal} signal
 */
async function ask(target, lines, asked, signal) {
  const route = path("networks", target.name, "recall");
  const probes = lines.map(({ probe }) => probe);
  const answerTo = (/** @type {Probe} */ probe, /** @type {Recall} */ result) => ({
    probe,
    result,
    options: overDefaults(target, asked),
  });
  if (probes.length === 1) {
    const [probe] = probes;
    const shown = showOne(
      answerTo(probe, await json({ method: "POST", path: route, json: { probe, ...asked }, signal })),
    );
    return probe.id === undefined && target.count > 0 ? [...shown, watchButton(probe, asked)] : shown;
  }
  if (isVoting()) {
    const body = { probes, ...asked, group_by: textIn("lookup-group") || undefined };
    /** @type {{groups: Group[]}} */
    const { groups } = await json({ method: "POST", path: `${route}/vote`, json: body, signal });
    return showVotes(groups, probes.length);
  }
  // Left to itself, the server lists up to 1,000 codes for each of 10,000 probes.
  const body = { probes, ...asked, top_k: overDefaults(target, asked).top_k ?? 1 };
  /** @type {{results: Recall[]}} */
  const { results } = await json({ method: "POST", path: `${route}/batch`, json: body, signal });
  const answers = results.map((result, i) => answerTo(probes[i], result));
  const names = lines.map(({ name }) => name);
  return showEach(answers, names);
}

function lookUp() {
  const target = network();
  if (!target) return;
  lookup.start(async (signal, show) => {
    const id = stored.value;
    const lines = id ? [{ name: id, probe: { id } }] : readLines(textIn("lookup"), textIn("lookup-spelling"), target);
    const asked = options.read();
    const [spelling] = Object.keys(lines[0].probe);
    const readAs = counted(lines.length, spelling === "id" ? "stored code" : "pattern");
    const how = spelling === "id" ? "left out of its own answer" : `written as ${spelling}`;
    const rule = asked ? describeRule(overDefaults(target, asked)) : "";
    show([...(await ask(target, lines, asked, signal)), hint(`Read as ${readAs}, ${how}. ${rule}`)]);
  });
}

/**
 * Looks for the codes that lie nearest to a stored one.
 * @param {string} id
 */
export function lookUpStored(id) {
  fill({ lookup: id });
  stored.value = id;
  lookUp();
}

/** @param {File} file */
function lookUpFile(file) {
  if (file.size > largestFile) throw new Error(`${file.name} is too large to look up at once. Split it.`);
  reading.start(async (signal) => {
    const text = await file.text();
    signal.throwIfAborted();
    fill({ lookup: text });
    form.requestSubmit();
  });
}

derive(
  () => [hasSeveralLines(), isVoting()],
  () => {
    byId("lookup-several", HTMLElement).hidden = !hasSeveralLines();
    byId("lookup-grouping", HTMLElement).hidden = !isVoting();
    dynamics.element.hidden = isVoting();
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
byId("lookup", HTMLTextAreaElement).onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  form.requestSubmit();
};
