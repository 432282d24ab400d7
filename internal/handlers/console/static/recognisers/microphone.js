// The microphone, worked by buttons that are pressed to start and again to stop.

/** @import { Job } from "../lib/jobs.js" */
import { path, send } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { act } from "../lib/jobs.js";
import { Choice, derive, state } from "../lib/state.js";

/**
 * @typedef {object} Microphone
 * @property {number} rate Samples a second.
 * @property {(block: Int16Array<ArrayBuffer>) => void} onBlock Set it to receive the samples.
 * @property {Promise<void>} stopped Settles when the button is pressed again, or stop is called.
 * @property {() => void} stop
 */

const longestStartMs = 10_000;

/** The button that has the microphone. It lapses with the page, so the microphone never stays on unseen. */
const inUse = new Choice(/** @type {{id: string, stop: () => void} | undefined} */ (undefined));
/** @type {typeof inUse.value} */
let lastUse;

derive(
  () => [inUse.value],
  () => {
    if (lastUse !== inUse.value) lastUse?.stop();
    lastUse = inUse.value;
    for (const button of document.querySelectorAll("button.record")) {
      button.ariaPressed = String(button.id === inUse.value?.id);
    }
  },
);

/** @type {Record<string, string>} */
const refusals = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it for this site, or drop a file instead.",
  NotFoundError: "This device has no microphone. Drop a file instead.",
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/**
 * Makes a button open the microphone for a job. Stopping the job cancels what it has heard.
 * @template T
 * @param {string} id
 * @param {Job<T>} job
 * @param {() => ((microphone: Microphone, signal: AbortSignal, show: (value: T) => void) => Promise<void>) | undefined} prepare
 *   Reads the page when the button is pressed, and returns the work, or nothing if it may not start.
 */
export function onMicrophone(id, job, prepare) {
  const button = byId(id, HTMLButtonElement);
  const start = () => {
    const work = prepare();
    if (!work) return;
    const use = new AbortController();
    const stop = () => use.abort();
    inUse.value = { id, stop };
    use.signal.addEventListener("abort", () => {
      if (inUse.value?.stop === stop) inUse.value = undefined;
      button.style.removeProperty("--level");
    });
    job.start(async (signal, show) => {
      signal.addEventListener("abort", stop);
      try {
        // Nobody should speak to a server that is not there.
        await send({ method: "GET", path: path("recognisers", state.name), quiet: true, signal });
        const microphone = await open(button, use);
        if (!use.signal.aborted) await work(microphone, signal, show);
      } finally {
        stop();
      }
    });
  };
  button.onclick = () => (inUse.value?.id === id ? inUse.value.stop() : act(start));
}

/**
 * @param {HTMLButtonElement} button
 * @param {AbortController} use Aborting it releases the microphone.
 * @returns {Promise<Microphone>}
 */
async function open(button, use) {
  if (!isSecureContext) throw new Error("A browser lends its microphone only to pages on HTTPS or localhost.");
  // Processing meant for calls changes a word's shape from one take to the next.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(refusals[error.name] ?? `The microphone could not be opened: ${error.message}`);
  });
  const context = new AudioContext();
  /** @type {Promise<void>} */
  const stopped = new Promise((resolve) => {
    if (use.signal.aborted) resolve();
    use.signal.addEventListener("abort", () => resolve());
  });
  stopped.then(() => {
    for (const track of stream.getTracks()) track.stop();
    return context.close();
  });
  /** @type {Microphone} */
  const microphone = { rate: context.sampleRate, onBlock: () => {}, stopped, stop: () => use.abort() };
  await context.audioWorklet.addModule(new URL("capture.worklet.js", import.meta.url)).catch((error) => {
    // A quick second press closes the context while it loads.
    if (!use.signal.aborted) throw error;
  });
  if (use.signal.aborted) return microphone;

  const capture = new AudioWorkletNode(context, "capture", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  capture.port.onmessage = (/** @type {MessageEvent<Int16Array<ArrayBuffer>>} */ { data: block }) => {
    if (use.signal.aborted) return;
    button.style.setProperty("--level", String(Math.sqrt(Math.max(0, ...block) / 32767)));
    microphone.onBlock(block);
  };
  context.createMediaStreamSource(stream).connect(capture);
  await Promise.race([running(context), stopped]);
  return microphone;
}

/**
 * Waits for sound to flow. In Firefox it never does on a device that has no sound output.
 * @param {AudioContext} context
 * @returns {Promise<void>}
 */
function running(context) {
  const failure = "The browser's sound did not start. It may need a loudspeaker or headphones. Drop a file instead.";
  return new Promise((resolve, reject) => {
    context.resume().then(resolve, reject);
    setTimeout(() => reject(new Error(failure)), longestStartMs);
  });
}
