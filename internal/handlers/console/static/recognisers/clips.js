// Clips as the server takes them, from the user's files and from stored examples.

/** @import { FeatureEvent } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { Control } from "../lib/controls.js" */
import { explainLoss, json, path, query, send } from "../lib/api.js";
import { choiceControl, group, named, numberControl } from "../lib/controls.js";
import { typed } from "../lib/files.js";
import { encodings } from "./samples.js";

/**
 * @typedef {{encoding?: string, rate?: number | string, channels?: number | string}} Raw Describes bare samples.
 * @typedef {Raw & {front_end?: string}} Format How to read a file.
 * @typedef {{body: Pick<Call, "file" | "json">, raw?: Raw}} Clip
 */

/** The server tells a recording's format from its bytes. */
const anyAudio = "application/octet-stream";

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
  const body = { file: typed(file, anyAudio) };
  if (!frontEnd) return { body, raw };
  const route = path("features") + query({ front_end: frontEnd, ...raw });
  return { body: { json: await json({ method: "POST", path: route, ...body, signal }) } };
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
  const [type, ...parameters] = (response.headers.get("Content-Type") ?? anyAudio).split(/; */);
  const { encoding, rate, channels } = Object.fromEntries(new URLSearchParams(parameters.join("&")));
  const file = new File([await response.blob().catch(explainLoss)], "example", { type });
  return { body: { file }, raw: { encoding, rate, channels } };
}

/**
 * Reads a file of events, whether it is one document or has one on each line, and puts them in order of time.
 * @param {File} file
 */
export async function readEvents(file) {
  const text = await file.text();
  try {
    // An object that ends its line is followed by another only in NDJSON.
    /** @type {(FeatureEvent[] | FeatureEvent | {events: FeatureEvent[]})[]} */
    const values = JSON.parse(`[${text.replace(/}\s*\n\s*{/g, "},{")}]`);
    const lines = values.flatMap((value) => ("events" in value ? value.events : value));
    if (lines.length === 0 || !lines.every(({ time }) => Number.isFinite(time))) throw new Error("A time is missing.");
    return lines.filter((line) => "channel" in line).sort((a, b) => a.time - b.time);
  } catch {
    throw new Error(`${file.name} is not a file of events, which has lines such as {"channel":0,"time":0.25}.`);
  }
}
