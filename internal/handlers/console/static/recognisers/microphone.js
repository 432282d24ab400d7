// The microphone.

/** @import { Job } from "../lib/jobs.js" */
/** @import { Toggle, Work } from "./toggle.js" */
import { onToggle } from "./toggle.js";

/**
 * @typedef {object} Microphone
 * @property {number} rate Samples a second.
 * @property {(block: Int16Array<ArrayBuffer>) => void} onBlock Set it to receive the samples.
 * @property {Toggle} toggle Stopping it releases the microphone.
 */

const longestStartMs = 10_000;

/** @type {Record<string, string>} */
const refusals = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it for this site, or drop a file instead.",
  NotFoundError: "This device has no microphone. Drop a file instead.",
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/**
 * Makes a button open the microphone for a job.
 * @template T
 * @param {string} id
 * @param {Job<T>} job
 * @param {() => Work<Microphone, T> | undefined} prepare As for onToggle.
 */
export function onMicrophone(id, job, prepare) {
  return onToggle(id, job, () => {
    const work = prepare();
    if (!work) return undefined;
    return async (toggle, signal, show) => {
      const microphone = await open(toggle);
      if (toggle.on) await work(microphone, signal, show);
    };
  });
}

/**
 * @param {Toggle} toggle
 * @returns {Promise<Microphone>}
 */
async function open(toggle) {
  const { button, stopped } = toggle;
  if (!isSecureContext) throw new Error("A browser lends its microphone only to pages on HTTPS or localhost.");
  // Processing meant for calls changes a word's shape from one take to the next.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(refusals[error.name] ?? `The microphone could not be opened: ${error.message}`);
  });
  const context = new AudioContext();
  stopped.then(() => {
    button.style.removeProperty("--level");
    for (const track of stream.getTracks()) track.stop();
    return context.close();
  });
  /** @type {Microphone} */
  const microphone = { rate: context.sampleRate, onBlock: () => {}, toggle };
  await context.audioWorklet.addModule(new URL("capture.worklet.js", import.meta.url)).catch((error) => {
    // A quick second press closes the context while it loads.
    if (toggle.on) throw error;
  });
  if (!toggle.on) return microphone;

  const capture = new AudioWorkletNode(context, "capture", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  capture.port.onmessage = (/** @type {MessageEvent<Int16Array<ArrayBuffer>>} */ { data: block }) => {
    if (!toggle.on) return;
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
