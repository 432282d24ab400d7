// A recogniser's words and counter-examples: listing, playing and deleting them.

/** @import { Example, Word } from "../../api" */
import { path } from "../lib/api.js";
import { byId, html } from "../lib/dom.js";
import { save } from "../lib/files.js";
import { act, Job } from "../lib/jobs.js";
import { describeMetadata } from "../lib/metadata.js";
import { confirmAndDelete } from "../lib/shelf.js";
import { derive, recogniser, state } from "../lib/state.js";
import { fetchExample } from "./clips.js";
import { play } from "./player.js";
import { tryExample } from "./recognise.js";
import { editWord } from "./settings.js";
import { examplesPath, review } from "./teaching.js";

const fetching = new Job("Fetching…");

/**
 * The endings of files, where they are not the subtype of their media type.
 * @type {Record<string, string>}
 */
const endings = { "octet-stream": "raw", mpeg: "mp3", mp4: "m4a" };

/**
 * @param {string} text
 * @param {string} ariaLabel
 * @param {() => unknown} start
 * @param {string} [className]
 */
function button(text, ariaLabel, start, className = "") {
  return html("button", { type: "button", ariaLabel, title: ariaLabel, className, onclick: () => act(start) }, text);
}

/**
 * Saves an example as it was sent.
 * @param {string} route
 * @param {string} name
 */
function download(route, name) {
  fetching.start(async (signal) => {
    const { file } = (await fetchExample(route, signal, { quiet: false })).body;
    const subtype = file.type.split("/")[1];
    save(file, `${name}.${endings[subtype] ?? subtype}`);
  });
}

/**
 * @param {string | undefined} word None for a counter-example.
 * @param {Example} example
 * @param {number} number
 */
function chip(word, example, number) {
  const route = `${examplesPath(word)}/${example.id}`;
  const name = word === undefined ? `counter-example ${number}` : `example ${number} of ${word}`;
  const length = html("span", { className: "hint" }, `${(example.end - example.start).toFixed(2)} s`);
  if (state.readOnly) return html("span", { className: "chip" }, length);
  return html(
    "span",
    { className: "chip" },
    length,
    button("Play", `Play ${name}`, () => play(route, example), "for-audio"),
    button("Try", `Try ${name}`, () => tryExample(route)),
    button("Check", `Check ${name}`, () => review(word, route, name)),
    button("↓", `Save ${name} as a file`, () => download(route, name)),
    button("×", `Delete ${name}`, () => confirmAndDelete(name, route)),
  );
}

/** @param {Omit<Word, "word"> & {word?: string}} taught With no word, the counter-examples. */
function row({ word, examples, threshold, metadata }) {
  const name = word === undefined ? "all the counter-examples" : `the word ${word}`;
  const route = word === undefined ? examplesPath(word) : path("recognisers", state.name, "words", word);
  const chips = html("div", { className: "examples" }, ...examples.map((example, i) => chip(word, example, i + 1)));
  const own = [threshold === undefined ? "" : `needs ${threshold}`, describeMetadata(metadata)];
  chips.append(html("span", { className: "hint" }, own.filter(Boolean).join("; ")));
  const item = html("li", {}, html("strong", {}, word ?? "Not a word"), chips);
  if (word !== undefined) {
    item.append(button("Settings", `Settings of ${word}`, () => editWord(word), "quiet for-owner"));
  }
  item.append(button("Delete", `Delete ${name}`, () => confirmAndDelete(name, route), "quiet for-owner"));
  return item;
}

derive(
  () => [recogniser(), state.readOnly],
  () => {
    const { input, words = [], counter_examples: counter = [] } = recogniser() ?? {};
    byId("recognisers-open", HTMLElement).dataset.input = input;
    byId("words", HTMLElement).replaceChildren(...words.map(row));
    byId("words-none", HTMLElement).hidden = words.length > 0;
    byId("counter-examples", HTMLElement).replaceChildren(...(counter.length > 0 ? [row({ examples: counter })] : []));
  },
);
