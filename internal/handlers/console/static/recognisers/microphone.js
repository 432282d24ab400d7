// The microphone, worked by buttons that are pressed to start and again to stop.

import { act } from "../lib/action.js";
import { byId } from "../lib/dom.js";

/**
 * @typedef {object} Microphone
 * @property {number} rate Samples a second.
 * @property {(block: Int16Array<ArrayBuffer>) => void} onBlock Set it to receive the samples.
 * @property {Promise<void>} stopped Settles when the button is pressed again, or stop is called.
 * @property {() => void} stop
 */

/** @type {AbortController | undefined} */
let current;

// Its button is about to go out of sight, and the microphone must not stay on unseen.
addEventListener("hashchange", stopMicrophone);

/** Ends whatever the microphone is being used for. */
export function stopMicrophone() {
  current?.abort();
}

/**
 * Makes a button open the microphone for as long as some work takes.
 * @param {string} id
 * @param {(microphone: Microphone) => Promise<void>} work
 * @param {() => boolean} [mayStart]
 */
export function onMicrophone(id, work, mayStart = () => true) {
  const button = byId(id, HTMLButtonElement);
  button.onclick = () => {
    const wasOn = button.ariaPressed === "true";
    stopMicrophone();
    if (wasOn || !mayStart()) return;
    const use = new AbortController();
    current = use;
    button.ariaPressed = "true";
    use.signal.addEventListener("abort", () => {
      button.ariaPressed = "false";
      button.style.removeProperty("--level");
    });
    act(() =>
      open(button, use)
        .then(work)
        .finally(() => use.abort()),
    );
  };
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
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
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
  await context.audioWorklet.addModule(new URL("capture.worklet.js", import.meta.url));
  use.signal.throwIfAborted();

  /** @type {Microphone} */
  const microphone = { rate: context.sampleRate, onBlock: () => {}, stopped, stop: () => use.abort() };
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
  return microphone;
}
