// Saying a word of events differently: at another tempo, and less evenly.

/** @import { FeatureEvent } from "../../api" */
import { slider } from "../lib/dom.js";
import { extent } from "../lib/plot.js";

const tempo = slider("tempo", (times) => `${times.toFixed(2)}×`);
const jitter = slider("jitter", (ms) => `±${ms} ms`);

/**
 * @param {FeatureEvent[]} events
 * @returns {FeatureEvent[]}
 */
export function distort(events) {
  const [origin] = extent(events.map((event) => event.time));
  const reach = jitter.valueAsNumber / 1000;
  return events.map((event) => {
    const time = (event.time - origin) / tempo.valueAsNumber + reach * 2 * Math.random();
    return { ...event, time: Number(time.toPrecision(4)) };
  });
}
