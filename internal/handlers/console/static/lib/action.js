// What happens round everything that the user asks for: a fresh curl panel, and a notice if it fails.

import { startCommands } from "./curl.js";
import { byId, messageOf } from "./dom.js";

const notice = byId("notice", HTMLElement);

byId("notice-close", HTMLButtonElement).onclick = () => {
  notice.hidden = true;
};

/**
 * Shows a failure, unless it is only that newer work replaced this.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  byId("notice-text", HTMLElement).textContent = messageOf(error);
  notice.hidden = false;
}

/**
 * Runs one thing that the user asked for.
 * @param {() => Promise<void>} work
 */
export function act(work) {
  notice.hidden = true;
  startCommands();
  work().catch(report);
}

/**
 * Gives buttons their work.
 * @param {Record<string, () => Promise<void>>} buttons By id.
 */
export function onButtons(buttons) {
  for (const [id, work] of Object.entries(buttons)) byId(id, HTMLButtonElement).onclick = () => act(work);
}

/** Lets only the newest run of a job go on, so that a late answer never overwrites a newer one. */
export class Latest {
  #controller = new AbortController();

  /** Stops the run in progress, and returns the signal for the next. */
  next() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
