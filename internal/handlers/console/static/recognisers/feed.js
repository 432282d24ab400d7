// The events that the user makes for a live stream: by tapping, from a file, or from an example.

/** @import { FeatureEvent, Word } from "../../api" */
import { byId, html } from "../lib/dom.js";
import { onFiles } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { Choice, derive, recogniser } from "../lib/state.js";
import { fetchExample, readEvents } from "./clips.js";
import { tapPads } from "./pads.js";
import { examplesPath } from "./teaching.js";

/** How long nothing may happen before the server is told so, and can decide a word. */
const quietSeconds = 0.2;
/** The server ends a stream that has sent nothing for 30 seconds. */
const longestQuietSeconds = 29;

/** Feed puts events on one clock, which starts with the stream and jumps to the end of whatever is played. */
class Feed {
  #send;
  #quietMs;
  #origin = performance.now() / 1000;
  #timer = 0;

  /**
   * @param {(text: string) => void} send
   * @param {number} flushAfter The clock is not sent sooner than this, or the input would never pause.
   */
  constructor(send, flushAfter) {
    this.#send = send;
    this.#quietMs = 1000 * Math.min(flushAfter + quietSeconds, longestQuietSeconds);
    this.#sendClock();
  }

  /** @param {FeatureEvent[]} events In order of time, on any clock. */
  play(events) {
    if (events.length === 0) return;
    const now = this.#now();
    const [first, last] = [events[0].time, events[events.length - 1].time];
    this.#origin -= last - first;
    this.#sendLines(events.map((event) => ({ ...event, time: now + (event.time - first) })));
  }

  close() {
    clearTimeout(this.#timer);
  }

  #now() {
    return performance.now() / 1000 - this.#origin;
  }

  #sendClock() {
    this.#sendLines([{ time: this.#now() }]);
  }

  /** @param {Partial<FeatureEvent>[]} lines */
  #sendLines(lines) {
    this.#send(lines.map((line) => JSON.stringify(line)).join("\n"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sendClock(), this.#quietMs);
  }
}

const feed = new Choice(/** @type {Feed | undefined} */ (undefined));
const reading = new Job("Reading…", () => [feed.value]);
const pads = byId("pads", HTMLElement);

/**
 * Offers the ways to make events, until the stream stops.
 * @param {(text: string) => void} send
 * @param {Promise<void>} stopped
 * @param {number} [flushAfter]
 */
export async function feedEvents(send, stopped, flushAfter = 0) {
  const opened = new Feed(send, flushAfter);
  feed.value = opened;
  await stopped;
  opened.close();
  if (feed.value === opened) feed.value = undefined;
}

/** @param {(signal: AbortSignal) => Promise<File>} fetchFile */
function playFile(fetchFile) {
  reading.start(async (signal) => {
    const events = await readEvents(await fetchFile(signal), signal);
    signal.throwIfAborted();
    feed.value?.play(events);
  });
}

/** @param {Word} word */
function exampleButton({ word, examples }) {
  const route = `${examplesPath(word)}/${examples[0].id}`;
  const onclick = () => playFile(async (signal) => (await fetchExample(route, signal)).body.file);
  return html("button", { type: "button", onclick }, `Send ${word}`);
}

derive(
  () => [feed.value],
  () => {
    const channels = (feed.value && recogniser()?.channels) ?? 0;
    byId("feed", HTMLElement).hidden = !feed.value;
    pads.replaceChildren(...tapPads(channels, (channel) => feed.value?.play([{ channel, time: 0 }])));
    pads.querySelector("button")?.focus();
  },
);

derive(
  () => [recogniser()],
  () => byId("feed-examples", HTMLElement).replaceChildren(...(recogniser()?.words ?? []).map(exampleButton)),
);

onFiles("live-file", ([file]) => playFile(async () => file));
