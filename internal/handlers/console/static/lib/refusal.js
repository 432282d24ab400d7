// The server's refusals, in the terms of the page.

import { sentence } from "./dom.js";
import { currentKey } from "./key.js";

/** @type {Record<number, string>} */
const meanings = {
  401: "This server needs a key. Press Key to enter one.",
  403: "The read key may look things up, but not see or change what is stored.",
  429: "The server is busy. Try again in a moment.",
  502: "The server cannot be reached through its proxy.",
  503: "The server cannot reach its store just now. Try again in a moment.",
};

/**
 * What the page calls the API's fields, where that is more than their names with spaces.
 * @type {Record<string, string>}
 */
const subjects = {
  probe: "The pattern",
  probes: "The list",
  codes: "The pattern",
  top_k: "The number to list",
  max_distance: "The radius",
  min_correlation: "The least correlation",
  max_false_match: "The chance of a false match",
  max_shift: "The shift",
  max_iterations: "The most iterations",
  beta: "The sharpness",
  count: "The number of codes",
  wake: "The wake words",
};

/**
 * Advice that only a caller of the API can take, and what to say in its place.
 * @type {[RegExp, string][]}
 */
const advice = [
  [/ \(read as JSON; .*\)$/, ""],
  [/: send (WAV.*), or raw samples .*/, ". Use $1. For raw samples, give their encoding under Options"],
  [/^the body is audio, but .*/, "this is audio, but the recogniser takes events. Options can turn one into the other"],
  [/^the body is JSON, but .*/, "this is not audio. Events need a recogniser that was created with channels"],
  [/^Content-Encoding is gzip, .*/, "it is named .gz, but is not compressed that way, or is damaged"],
  [/^the JSON must be an object$/, 'a JSON file must look like {"codes":[{"id":"a","hex":"…"}]}'],
  [/^probes: a batch has at most .*/, "that is too many to look up at once. Split it into 10,000 lines or fewer"],
  [/, such as rate=16000$/, ". Give it under Options"],
];

/** A detail starts with the path of the field that is wrong, such as "probes[3]: hex: " or "dynamics.gain: ". */
const fieldPath = /^(?:defaults[.:] ?)?(?:dynamics[.:] ?)?([a-z_]+)(?:\[(\d+)\])?: (output: )?/;
/** A detail about one part of a form starts with its number, and its file's name in quotes. */
const formPart = /^part (\d+) \((?:"(?:[^"\\]|\\.)*"|the field [^)]*)\): /;
const spelling = /^(hex|bits|base64|integer|values|float32): /;

/** @param {string} detail */
function reword(detail) {
  const advised = advice.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), detail);
  const found = fieldPath.exec(advised);
  if (!found) return sentence(advised);
  const [path, name, index, output] = found;
  let subject = subjects[name] ?? `The ${name.replaceAll("_", " ")}`;
  if (name === "probes" && index) subject = `Pattern ${Number(index) + 1}`;
  if (output) subject = "The output";
  const rest = advised.slice(path.length).replace(spelling, "");
  return /^(has|holds|is|must|needs|applies|of) /.test(rest) ? `${subject} ${rest}.` : `${subject}: ${rest}.`;
}

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} [detail]
   */
  constructor(status, detail = `the server answered ${status}`) {
    // With no key, a 403 is about the site that the page came from.
    const meaning = status === 403 && !currentKey() ? undefined : meanings[status];
    super(meaning ?? reword(detail.replace(formPart, "")));
    this.status = status;
    const part = formPart.exec(detail)?.[1];
    /** The index of the form's part that was refused, if one was. */
    this.part = part === undefined ? undefined : Number(part) - 1;
  }
}
