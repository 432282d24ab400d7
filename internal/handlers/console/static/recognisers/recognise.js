// Recognising one clip, and showing the result.

/** @import { Heard, Recognition, RecognitionLine } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { ColumnTrace } from "./workings.js" */
import { lines, path } from "../lib/api.js";
import { badge, byId, html } from "../lib/dom.js";
import { showWorkings } from "./workings.js";

/** @typedef {Pick<Call, "file" | "json">} Clip */

const verdict = byId("word-verdict", HTMLElement);
const workings = byId("workings", HTMLElement);
const candidatesShown = 6;

export function clearRecognition() {
  verdict.replaceChildren();
  workings.hidden = true;
}

/**
 * @param {string} recogniser
 * @param {Clip} clip
 * @param {URLSearchParams} options
 * @param {AbortSignal} signal
 */
export async function recognise(recogniser, clip, options, signal) {
  /** @type {AsyncGenerator<RecognitionLine>} */
  const trace = lines({
    method: "POST",
    path: `${path("recognisers", recogniser, "recognise", "trace")}?${options}`,
    ...clip,
    signal,
  });
  /** @type {Heard | undefined} */
  let heard;
  /** @type {ColumnTrace[]} */
  const columns = [];
  try {
    for await (const line of trace) {
      if (line.type === "events") heard = line;
      if (line.type === "column") columns[line.column] = line;
      if (line.type === "currents") columns[line.column].currents = line;
      if (line.type === "spikes") columns[line.column].spikes = line;
      if (line.type === "result" && heard) {
        showResult(line);
        showWorkings(heard, columns);
      }
    }
  } catch (error) {
    if (!signal.aborted) clearRecognition(); // or the last clip's result would pass for this one's
    throw error;
  }
}

/** @param {Recognition} result */
function showResult({ outcome, match, candidates }) {
  verdict.replaceChildren(badge(outcome));
  if (match) {
    verdict.prepend(html("strong", {}, match.word));
    verdict.append(html("span", { className: "hint" }, `at ${match.tempo.toFixed(2)} times the tempo taught`));
  }
  const scores = candidates
    .slice(0, candidatesShown)
    .map(({ word, score }) =>
      html("li", {}, word, html("span", {}, score.toFixed(2)), html("progress", { value: score, ariaHidden: "true" })),
    );
  byId("word-candidates", HTMLElement).replaceChildren(...scores);
  workings.hidden = false;
}
