// Buttons that are pressed to start recording or listening, and again to stop. One is on at a time.

/** @import { Job } from "../lib/jobs.js" */
import { path, send } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { act } from "../lib/jobs.js";
import { Choice, derive, state } from "../lib/state.js";

/**
 * @typedef {object} Toggle A button that is on.
 * @property {HTMLButtonElement} button
 * @property {boolean} on
 * @property {Promise<void>} stopped Settles when the button is pressed again, or stop is called.
 * @property {() => void} stop
 */

/**
 * @template Source, T
 * @typedef {(source: Source, signal: AbortSignal, show: (value: T) => void) => Promise<void>} Work
 */

/** It lapses with the page, so the microphone never stays on unseen. */
const current = new Choice(/** @type {Toggle | undefined} */ (undefined));
/** @type {Toggle | undefined} */
let last;

derive(
  () => [current.value],
  () => {
    if (last !== current.value) last?.stop();
    last = current.value;
    for (const button of document.querySelectorAll("button.record")) {
      button.ariaPressed = String(button === current.value?.button);
    }
  },
);

/** @param {HTMLButtonElement} button */
function switchOn(button) {
  /** @type {PromiseWithResolvers<void>} */
  const { promise: stopped, resolve } = Promise.withResolvers();
  const stop = () => {
    toggle.on = false;
    if (current.value === toggle) current.value = undefined;
    resolve();
  };
  /** @type {Toggle} */
  const toggle = { button, on: true, stopped, stop };
  current.value = toggle;
  return toggle;
}

/**
 * Makes a button start a job, and tell it when to finish. Stopping the job cancels what it has heard.
 * @template T
 * @param {string} id
 * @param {Job<T>} job
 * @param {() => Work<Toggle, T> | undefined} prepare
 *   Reads the page when the button is pressed, and returns the work, or nothing if it may not start.
 */
export function onToggle(id, job, prepare) {
  const button = byId(id, HTMLButtonElement);
  const start = () => {
    const work = prepare();
    if (!work) return;
    const toggle = switchOn(button);
    job.start(async (signal, show) => {
      signal.addEventListener("abort", toggle.stop);
      try {
        // Nobody should speak to a server that is not there.
        await send({ method: "GET", path: path("recognisers", state.name), quiet: true, signal });
        await work(toggle, signal, show);
      } finally {
        toggle.stop();
      }
    });
  };
  button.onclick = () => (current.value?.button === button ? current.value.stop() : act(start));
}
