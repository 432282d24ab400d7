// Clips as the server takes them, from the user's files and from stored examples.

/** @import { HeardEvents } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { Control } from "../lib/controls.js" */
import { explainLoss, json, lines, path, query, send } from "../lib/api.js";
import { choiceControl, group, named, numberControl } from "../lib/controls.js";
import { typed } from "../lib/files.js";
import { state } from "../lib/state.js";
import { encodings } from "./samples.js";

/**
 * @typedef {{encoding?: string, rate?: number | string, channels?: number | string}} Raw Describes bare samples.
 * @typedef {Raw & {front_end?: string}} Format How to read a file.
 * @typedef {{body: Pick<Call, "file" | "json">, raw?: Raw}} Clip
 */

/** The server tells a clip's format from its bytes. */
const anyClip = "application/octet-stream";

/** @returns {Control<Format>} */
export function formatControl() {
  const frontEnd = choiceControl("Files hold", [
    ["events", undefined],
    ["audio (256 channels)", "peaks"],
    ["audio (40 channels)", "bands"],
  ]);
  frontEnd.element.classList.add("for-events");
  const encoding = choiceControl("Raw samples, with no header", [["no", undefined], ...named(encodings)]);
  const rate = numberControl("Samples a second", { min: "1" });
  const channels = numberControl("Channels", { min: "1", placeholder: "1" });
  const all = group({ front_end: frontEnd, encoding, rate, channels });
  const showWhatApplies = () => {
    for (const { element } of [rate, channels]) element.hidden = encoding.read() === undefined;
  };
  all.element.onchange = showWhatApplies;
  return {
    element: all.element,
    read: all.read,
    write: () => {
      all.write(undefined);
      showWhatApplies();
    },
  };
}

/**
 * @param {File} file
 * @param {Format | undefined} format
 * @param {AbortSignal} signal
 * @returns {Promise<Clip>}
 */
export async function clipOf(file, format, signal) {
  const { front_end: frontEnd, ...raw } = format ?? {};
  const body = { file: typed(file, anyClip) };
  if (!frontEnd) return { body, raw };
  const route = path("features") + query({ front_end: frontEnd, ...raw });
  return madeClip(await json({ method: "POST", path: route, ...body, signal }));
}

/**
 * Returns a clip that the page made.
 * @param {object} json
 * @returns {Clip}
 */
export function madeClip(json) {
  return { body: { json } };
}

/**
 * Fetches a stored example. The type of raw samples carries their encoding, rate and channels.
 * @param {string} route
 * @param {AbortSignal} signal
 * @param {{quiet?: boolean}} [options]
 * @returns {Promise<{body: {file: File}, raw: Raw}>}
 */
export async function fetchExample(route, signal, { quiet = true } = {}) {
  const response = await send({ method: "GET", path: route, quiet, signal });
  const [type, ...parameters] = (response.headers.get("Content-Type") ?? anyClip).split(/; */);
  const { encoding, rate, channels } = Object.fromEntries(new URLSearchParams(parameters.join("&")));
  const file = new File([await response.blob().catch(explainLoss)], "example", { type });
  return { body: { file }, raw: { encoding, rate, channels } };
}

/**
 * Has the server read a file of events, and returns them in order of time. A trace starts with what was heard.
 * @param {File} file
 * @param {AbortSignal} signal
 */
export async function readEvents(file, signal) {
  const route = path("recognisers", state.name, "recognise", "trace");
  /** @type {AsyncGenerator<HeardEvents>} */
  const trace = lines({ method: "POST", path: route, file: typed(file, anyClip), quiet: true, signal });
  for await (const { events } of trace) return events;
  return [];
}
