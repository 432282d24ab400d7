// Every model's answer to one probe, side by side.

/** @import { Network, Recall } from "../../api" */
/** @import { Answer } from "./result.js" */
import { json, path } from "../lib/api.js";
import { badge, byId, counted, html, messageOf } from "../lib/dom.js";
import { Job, onControls } from "../lib/jobs.js";
import { derive, network, state } from "../lib/state.js";
import { models, ownParameters } from "./models.js";
import { overDefaults } from "./options.js";
import { decode, encode } from "./pattern.js";
import { picture } from "./picture.js";
import { explain } from "./result.js";
import { lookedUp, probe } from "./study.js";

/** @typedef {{label: string, answer?: Answer, failure?: string}} Entry */

/** @type {Job<Entry[]>} */
const comparison = new Job("Comparing…", () => [state.revision, probe.version, ownParameters()]);

function compare() {
  const target = network();
  if (!target) return;
  if (probe.cells.every((cell) => cell === null)) throw new Error("First draw something on the probe.");
  const route = path("networks", target.name, "recall");
  const asked = lookedUp.value?.options;
  comparison.start(async (signal, show) => {
    /** @type {Entry[]} */
    const entries = [];
    for (const { label, dynamics } of models()) {
      const body = { probe: encode(probe.cells, target.kind), ...asked, dynamics };
      try {
        /** @type {Recall} */
        const result = await json({ method: "POST", path: route, json: body, signal });
        entries.push({ label, answer: { result, options: overDefaults(target, { ...asked, dynamics }) } });
      } catch (error) {
        // One model may refuse a network, as too large, that the others serve.
        signal.throwIfAborted();
        entries.push({ label, failure: messageOf(error) });
      }
      show([...entries]);
    }
  });
}

/**
 * @param {Network} target
 * @param {Entry} entry
 */
function tile(target, { label, answer, failure = "" }) {
  const figure = html("figure", {}, html("strong", {}, label));
  let caption = failure;
  if (answer) {
    const { result } = answer;
    const verdict = explain(answer);
    if (result.state) figure.append(picture(decode(result.state, target.length)));
    figure.append(badge(verdict.label, verdict.good));
    caption = `${result.match ? `${result.match.id}, ` : ""}${counted(result.iterations, "step")}. ${verdict.meaning}`;
  }
  figure.append(html("figcaption", {}, caption));
  return figure;
}

derive(
  () => [comparison.value],
  () => {
    const target = network();
    const tiles = target && comparison.value?.map((entry) => tile(target, entry));
    byId("comparison", HTMLElement).replaceChildren(...(tiles ?? []));
  },
);

onControls({ compare });
