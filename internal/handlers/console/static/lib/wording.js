// The server's messages, in the words of the page. The server names the API's fields, which the page never shows.

import { sentence } from "./dom.js";

/**
 * What the page calls the API's fields, where that is more than their names with spaces. A name may have its parent's
 * in front.
 * @type {Map<string, string>}
 */
const subjects = new Map(
  Object.entries({
    probe: "the pattern",
    probes: "the list",
    codes: "the pattern",
    top_k: "the number to list",
    max_distance: "the radius",
    min_correlation: "the least correlation",
    min_similarity: "the least similarity",
    max_false_match: "the chance of a false match",
    max_shift: "the shift",
    max_iterations: "the most iterations",
    group_by: "the name to group by",
    first_id: "the first number",
    beta: "the sharpness",
    gate: "the number of codes that compete",
    count: "the number of codes",
    levels: "the levels of noise",
    filter: "the condition",
    threshold: "the score",
    "dynamics.threshold": "the threshold",
    flush_after: "the pause",
    wake: "the wake words",
    "wake.seconds": "the seconds that it stays awake",
    "wake.words": "the wake words",
    min: "“Fewest times”",
    max: "“Most times”",
    gte: "“is at least”",
    lte: "“is at most”",
    gt: "“is more than”",
    lt: "“is less than”",
  }),
);

/** These only lead to the field that is wrong, or say how it was spelt. */
const silent = new Set("defaults dynamics options hex bits base64 integer values float32".split(" "));

/**
 * Words that only a caller of the API can act on, and what to say in their place.
 * @type {[RegExp, string][]}
 */
const advice = [
  [/ \(read as JSON; .*\)$/, ""],
  [/: send (.*), or raw samples .*/, ". Use $1. For raw samples, give their encoding under Options"],
  [/^the body is audio, but .*/, "this is audio, which the recogniser does not take"],
  [/^the body is JSON, but .*/, "this is not audio. Events and samples need a recogniser that was created for them"],
  [/^Content-Encoding is gzip, .*/, "it is named .gz, but is not compressed that way, or is damaged"],
  [
    /^the body is JSON, so its Content-Type .*/,
    "this is JSON, which must come as a file whose name ends in .json or .ndjson",
  ],
  [/^the body is a \.npy file, so .*/, "it is an array from numpy, so its name must end in .npy"],
  [/add a header that says (\w+ or \w+)$/, "choose $1 under “Read as”, or add a header that says which"],
  [/its setting columns chooses among those of a header$/, "a recogniser whose columns have names can pick them out"],
  [/^the JSON must be an object$/, 'a JSON file must look like {"codes":[{"id":"a","hex":"…"}]}'],
  [/^(probes: )?a batch has at most .*/, "that is too many to look up at once. Split it into 10,000 lines or fewer"],
  [/, such as rate=16000$/, ". Give it under Options"],
  [/^there is no (network|recogniser) named (.*)/, "the $1 $2 has been deleted elsewhere. Reload the page"],
  [/^(?:network|recogniser) “.*” has no (code|word) (.*)/, "there is no $1 $2. It may have been deleted elsewhere"],
  [/^recogniser “.*” has no (example|counter-example) .*/, "that $1 has been deleted elsewhere. Reload the page"],
  [/^there is no route .*/, "the server does not offer this. Reload the page, in case the server has been upgraded"],
  [/; take it out of phrases first$/, ". Take it out of that phrase first"],
  [/; take it out of wake first$/, ". Choose another wake word first"],
  [/^phrases: the max of all steps/, "“Most times” of all the steps"],
  [/^phrases: the words of all steps, each times its max/, "the words of all the steps, each times its “Most times”"],
  [/\brate=(\d+)/g, "$1 samples a second"],
  [/\bchannels=1\b/g, "1 channel"],
  [/\bchannels=(\d+)/g, "$1 channels"],
  [/^the body\b/, "the file"],
];

/** A message starts with the places that lead to what is wrong, such as "probes[3]: hex: " or "dynamics.gain: ". */
const field = /^(?:query parameter )?([a-z][a-z_0-9]*)(?:\[(\d+)\])?(?:: |\.(?=[a-z_]+[.:]))/;
/**
 * Places that hold others, and what the page calls them.
 * @type {[RegExp, string][]}
 */
const containers = [
  [/^phrases: (“.*?”), step (\d+): /, "step $2 of the phrase $1"],
  [/^filter: (“.*?”): /, "the condition on $1"],
  [/^(line \d+): /, "$1"],
];
/** A cell of a table is named by what it holds. */
const cell = /^code (“.*?”): /;
/** The server quotes the user's own text. Quotes that follow a brace or a colon are those of an example of JSON. */
const quoted = /(?<=^|[ ([])"((?:[^"\\]|\\.)*)"/g;
const predicate = /^(has|holds|is|must|may|needs|applies|cannot|of) /;

/**
 * Takes the places off the start of a message.
 * @param {string} message
 * @returns {{within?: string, subject?: string, rest: string}}
 */
function locate(message) {
  let [rest, parent] = [message, ""];
  let subject;
  for (;;) {
    for (const [pattern, name] of containers) {
      const place = pattern.exec(rest)?.[0];
      if (place) return { ...locate(rest.slice(place.length)), within: place.replace(pattern, name) };
    }
    const found = field.exec(rest);
    if (!found) return { subject: cell.exec(rest)?.[1] ?? subject, rest: rest.replace(cell, "") };
    const [place, name, index] = found;
    rest = rest.slice(place.length);
    if (name === "probes" && index) subject = `pattern ${Number(index) + 1}`;
    else if (!silent.has(name)) subject = subjects.get(`${parent}.${name}`) ?? nameOf(name);
    parent = name;
  }
}

/** @param {string} name */
function nameOf(name) {
  return subjects.get(name) ?? `the ${name.replaceAll("_", " ")}`;
}

/**
 * Names the options that a message speaks of, and leaves alone the user's own text, which is in quotes.
 * @param {string} text
 */
function nameOptions(text) {
  return text.replace(/“.*?”|\b[a-z]+(?:_[a-z]+)+\b/g, (found) => subjects.get(found) ?? found);
}

/**
 * Returns one of the server's messages as a sentence for the page.
 * @param {string} message
 */
export function reword(message) {
  const requoted = message.replace(quoted, (_, text) => `“${text.replace(/\\(["\\])/g, "$1")}”`);
  const advised = advice.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), requoted);
  const { within, subject, rest } = locate(advised);
  const said = nameOptions(rest);
  const joined = (/** @type {string | undefined} */ start, /** @type {string} */ end) =>
    start ? `${start}${predicate.test(end) ? "" : ":"} ${end}` : end;
  return sentence(joined(within, joined(subject, said)));
}
