// Buttons that are pressed to start recording or listening, and again to stop.

/** @import { Job } from "../lib/jobs.js" */
import { path, send } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { act } from "../lib/jobs.js";
import { state } from "../lib/state.js";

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

/** @param {HTMLButtonElement} button */
function switchOn(button) {
  /** @type {PromiseWithResolvers<void>} */
  const { promise: stopped, resolve } = Promise.withResolvers();
  const stop = () => {
    if (!toggle.on) return;
    toggle.on = false;
    button.ariaPressed = "false";
    resolve();
  };
  /** @type {Toggle} */
  const toggle = { button, on: true, stopped, stop };
  button.ariaPressed = "true";
  return toggle;
}

/**
 * Makes a button start a job, and tell it when to finish. The job lapses with the page, so the microphone never stays
 * on unseen. It returns a function that starts the job afresh if the button is on.
 * @template T
 * @param {string} id
 * @param {Job<T>} job
 * @param {() => Work<Toggle, T> | undefined} prepare
 *   Reads the page when the button is pressed, and returns the work, or nothing if it may not start.
 */
export function onToggle(id, job, prepare) {
  const button = byId(id, HTMLButtonElement);
  /** @type {Toggle | undefined} */
  let latest;
  const start = () => {
    const work = prepare();
    if (!work) return;
    latest?.stop();
    const toggle = switchOn(button);
    latest = toggle;
    job.start(async (signal, show) => {
      signal.addEventListener("abort", toggle.stop);
      try {
        // Nobody should speak to a server that is not there.
        await send({ method: "GET", path: path("recognisers", state.name), quiet: true, signal });
        await work(toggle, signal, show);
      } finally {
        toggle.stop();
      }
    }, toggle.stop);
  };
  button.onclick = () => (latest?.on ? latest.stop() : act(start));
  return () => latest?.on && act(start);
}
