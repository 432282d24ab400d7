// Clips that the user makes by hand: a knock that is tapped, or a gesture that is drawn.

/** @import { FeatureEvent } from "../../api" */
/** @import { Place } from "./sketch.js" */
import { byId, hint, html } from "../lib/dom.js";
import { act, Job } from "../lib/jobs.js";
import { derive, recogniser } from "../lib/state.js";
import { tapPads } from "./pads.js";
import { Sketch, samplesOf } from "./sketch.js";

/**
 * Is called at the first touch. It returns what to do with the clip, or throws if none may be made yet.
 * @typedef {() => (clip: object, name: string) => void} Begin
 */

/** The seconds without a touch that end a clip. A rhythm has longer gaps than there are between a pen's strokes. */
const pauses = { knock: 2, drawing: 0.7 };
/** With more channels than this, the pads start folded away. */
const fewChannels = 4;

/**
 * Take gathers the touches of one clip, until there is a pause or the user presses Stop.
 * @template Touch
 */
class Take {
  #job;
  #start;
  /** @type {{touches: Touch[], finish: () => void} | undefined} */
  #open;
  #timer = 0;

  /**
   * @param {string} label
   * @param {() => (touches: Touch[]) => void} start Is called at the first touch, and returns what to do with them all.
   */
  constructor(label, start) {
    this.#job = new Job(label);
    this.#start = start;
  }

  get busy() {
    return this.#open !== undefined;
  }

  /**
   * @param {Touch} touch
   * @param {number} [pause] The seconds after which the clip ends, unless there is another touch.
   */
  add(touch, pause) {
    if (!this.#open) act(() => this.#begin());
    if (!this.#open) return;
    this.#open.touches.push(touch);
    clearTimeout(this.#timer);
    if (pause !== undefined) this.#timer = setTimeout(this.#open.finish, 1000 * pause);
  }

  #begin() {
    const use = this.#start();
    /** @type {PromiseWithResolvers<void>} */
    const { promise: finished, resolve: finish } = Promise.withResolvers();
    /** @type {Touch[]} */
    const touches = [];
    this.#open = { touches, finish };
    this.#job.start(async (signal) => {
      signal.addEventListener("abort", () => finish());
      await finished;
      this.#open = undefined;
      signal.throwIfAborted();
      use(touches);
    }, finish);
  }
}

/**
 * @param {number} channels
 * @param {Begin} begin
 */
function tapping(channels, begin) {
  /** @type {Take<FeatureEvent>} */
  const take = new Take("Tapping…", () => {
    const use = begin();
    return (taps) => {
      if (taps.length < 2) throw new Error("One tap has no rhythm. Tap twice or more.");
      const events = taps.map(({ channel, time }) => ({ channel, time: Number((time - taps[0].time).toFixed(3)) }));
      use({ events }, `${taps.length} taps`);
    };
  });
  const pads = tapPads(channels, (channel, time) => take.add({ channel, time }, pauses.knock));
  return [...pads, hint(`It ends when you pause for ${pauses.knock} s.`)];
}

/** @param {Begin} begin */
function drawing(begin) {
  /** @type {Take<Place>} */
  const take = new Take("Drawing…", () => {
    const use = begin();
    return (places) => {
      if (places.every(([x, y]) => x === places[0][0] && y === places[0][1])) {
        throw new Error("A dot is no gesture. Move the pointer while you press.");
      }
      use({ samples: samplesOf(places) }, "The drawing");
    };
  });
  const sketch = new Sketch((place, lifted) => {
    if (!take.busy) sketch.clear();
    take.add(place, lifted ? pauses.drawing : undefined);
  });
  return [sketch.element, hint("It ends a moment after you lift the pointer.")];
}

/**
 * Fills a fold of the page with pads or a surface to draw on, if the recogniser that is open can take either.
 * @param {string} id
 * @param {string} what Such as "an example".
 * @param {Begin} begin
 */
export function offerByHand(id, what, begin) {
  const fold = byId(id, HTMLDetailsElement);
  derive(
    () => [recogniser()?.input, recogniser()?.channels],
    () => {
      const { input, channels = 0 } = recogniser() ?? {};
      const isDrawn = input === "samples" && channels === 2;
      fold.hidden = !isDrawn && input !== "events";
      fold.open = channels <= fewChannels;
      const surface = isDrawn ? drawing(begin) : tapping(fold.hidden ? 0 : channels, begin);
      const summary = html("summary", {}, `${isDrawn ? "Draw" : "Tap"} ${what}`);
      fold.replaceChildren(summary, html("div", { className: "by-hand" }, ...surface));
    },
  );
}
