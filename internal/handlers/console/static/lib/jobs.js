// Work that takes time: its result, its failure, and the bar that shows that it is busy.

/** @import { Causes } from "./state.js" */
import { startCommands } from "./curl.js";
import { byId, messageOf } from "./dom.js";
import { always, Choice, noteCauses, render, state } from "./state.js";

/**
 * @typedef {object} Run
 * @property {string} label
 * @property {string} name Of the network or recogniser that was open at the start.
 * @property {boolean} writes A write goes on when its causes lapse, and its failure is still shown.
 * @property {() => boolean} holds
 * @property {AbortController} controller
 * @property {() => void} [finish] Ends a recording or a stream, and keeps what it has heard.
 * @property {boolean} busy
 * @property {string} [failure]
 * @property {boolean} [late] It failed after the user had moved on, so only Dismiss clears the failure.
 */

/** @type {Set<Run>} */
const runs = new Set();

/** @template T */
export class Job {
  #label;
  #causes;
  #writes;
  /** @type {Run & {value?: T} | undefined} */
  #run;

  /**
   * @param {string} label What the bar says meanwhile.
   * @param {Causes} [causes] What the result depends on, beside what is open.
   * @param {{writes?: boolean}} [options]
   */
  constructor(label, causes = () => [], { writes = false } = {}) {
    this.#label = label;
    this.#causes = causes;
    this.#writes = writes;
  }

  /** The result so far, if its causes hold. */
  get value() {
    return this.#run?.holds() ? this.#run.value : undefined;
  }

  get busy() {
    return this.#run?.busy === true && this.#run.holds();
  }

  /**
   * Replaces any earlier run. The work shows its result, whole or as it grows, and is told whether it is still in view.
   * @param {(signal: AbortSignal, show: (value: T) => boolean) => Promise<void>} work
   * @param {() => void} [finish] What Stop does, if the work should keep what it has so far.
   */
  async start(work, finish) {
    if (!this.#writes) this.#run?.controller.abort();
    const controller = new AbortController();
    const holds = noteCauses(this.#causes);
    /** @type {Run & {value?: T}} */
    const run = { label: this.#label, name: state.name, writes: this.#writes, holds, controller, finish, busy: true };
    this.#run = run;
    runs.add(run);
    render();
    try {
      await work(controller.signal, (value) => {
        run.value = value;
        render();
        return this.#run === run && holds();
      });
    } catch (error) {
      if (!controller.signal.aborted) run.failure = messageOf(error);
      run.late = !holds();
    }
    run.busy = false;
    render();
  }
}

/** @param {Iterable<Run>} some */
function dismissFailures(some) {
  for (const run of some) run.failure = undefined;
  render();
}

/** Says for a moment what a change has done. */
export const done = new Choice("", () => [state.revision]);
/** It has no label, so only its failures show. */
const action = new Job("");

/**
 * Starts something that the user asked for, with a fresh curl panel and no old notice.
 * @param {() => unknown} start
 */
export function act(start) {
  dismissFailures([...runs].filter((run) => !run.late));
  done.value = "";
  startCommands();
  action.start(async () => {
    start();
  });
}

/**
 * Gives buttons and forms their work.
 * @param {Record<string, () => unknown>} controls By id.
 */
export function onControls(controls) {
  for (const [id, start] of Object.entries(controls)) {
    const control = byId(id, HTMLElement);
    control.addEventListener(control instanceof HTMLFormElement ? "submit" : "click", (event) => {
      event.preventDefault();
      act(start);
    });
  }
}

/** Lets go of the runs that have nothing more to show. */
function sweep() {
  for (const run of runs) {
    const outlives = run.writes && (run.busy || run.late);
    const lapsed = !outlives && !run.holds();
    if (lapsed) run.controller.abort();
    if (lapsed || (!run.busy && !run.failure)) runs.delete(run);
  }
}

/**
 * @param {string} id
 * @param {string} [text] Without one, the bar is hidden.
 */
function showBar(id, text = "") {
  const words = byId(`${id}-text`, HTMLElement);
  // A screen reader would say the same words again if they were set again.
  if (words.textContent !== text) words.textContent = text;
  byId(id, HTMLElement).hidden = text === "";
}

/** Returns the run that the bar names, which is the one that its buttons act on. */
function busyRun() {
  return [...runs].findLast((run) => run.busy && run.label !== "");
}

/** @param {Run} run */
function describeFailure({ failure, name, late }) {
  if (!failure) return [];
  return [late && name !== "" ? `In ${name}: ${failure}` : failure];
}

always(() => {
  sweep();
  showBar("busy", busyRun()?.label);
  byId("busy-cancel", HTMLElement).hidden = !busyRun()?.finish;
  showBar("notice", [...new Set([...runs].flatMap(describeFailure))].join("\n"));
  showBar("done", done.value);
});

byId("notice-close", HTMLButtonElement).onclick = () => dismissFailures(runs);
byId("busy-cancel", HTMLButtonElement).onclick = () => busyRun()?.controller.abort();
byId("busy-stop", HTMLButtonElement).onclick = () => {
  const run = busyRun();
  if (run?.finish) run.finish();
  else run?.controller.abort();
};
