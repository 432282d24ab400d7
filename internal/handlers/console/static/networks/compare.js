// Every model's answer to one probe, side by side.

/** @import { Network, Recall } from "../../api" */
import { json, path } from "../lib/api.js";
import { badge, byId, counted, html, messageOf } from "../lib/dom.js";
import { Job, onControls } from "../lib/jobs.js";
import { derive, network, state } from "../lib/state.js";
import { models } from "./models.js";
import { decode, encode } from "./pattern.js";
import { picture } from "./picture.js";
import { explain } from "./result.js";
import { probe } from "./study.js";

/** @typedef {{label: string, result?: Recall, failure?: string}} Answer */

/** @type {Job<Answer[]>} */
const comparison = new Job("Comparing…", () => [state.revision, probe.version]);

function compare() {
  const target = network();
  if (!target) return;
  const route = path("networks", target.name, "recall");
  comparison.start(async (signal, show) => {
    /** @type {Answer[]} */
    const answers = [];
    for (const { label, dynamics } of models[target.kind]) {
      const body = { probe: encode(probe.cells, target.kind), dynamics };
      try {
        answers.push({ label, result: await json({ method: "POST", path: route, json: body, signal }) });
      } catch (error) {
        // One model may refuse a network, as too large, that the others serve.
        signal.throwIfAborted();
        answers.push({ label, failure: messageOf(error) });
      }
      show([...answers]);
    }
  });
}

/**
 * @param {Network} target
 * @param {Answer} answer
 */
function tile(target, { label, result, failure = "" }) {
  const figure = html("figure", {}, html("strong", {}, label));
  if (result?.state) figure.append(picture(decode(result.state, target.length)));
  let caption = failure;
  if (result) {
    const verdict = explain(result, target.defaults);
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
    const tiles = target && comparison.value?.map((answer) => tile(target, answer));
    byId("comparison", HTMLElement).replaceChildren(...(tiles ?? []));
  },
);

onControls({ compare });
