// Playing a recorded example aloud.

/** @import { Example } from "../../api" */
/** @import { Raw } from "./clips.js" */
import { Job } from "../lib/jobs.js";
import { fetchExample } from "./clips.js";
import { decodeSamples } from "./samples.js";

const playing = new Job("Playing…");

/**
 * @param {AudioContext} context
 * @param {File} file
 * @param {Raw} raw
 */
async function decode(context, file, raw) {
  const bytes = await file.arrayBuffer();
  try {
    return raw.encoding ? decodeSamples(bytes, raw) : await context.decodeAudioData(bytes);
  } catch {
    throw new Error("This browser cannot play the format that this example was sent in. Save it as a file instead.");
  }
}

/**
 * Plays the part of a recording that was kept.
 * @param {string} route
 * @param {Example} example
 */
export function play(route, { start, end }) {
  playing.start(async (signal) => {
    const { body, raw } = await fetchExample(route, signal, { quiet: false });
    const context = new AudioContext();
    try {
      const buffer = await decode(context, body.file, raw);
      signal.throwIfAborted();
      const sound = new AudioBufferSourceNode(context, { buffer });
      sound.connect(context.destination);
      sound.start(0, start, end - start);
      await new Promise((resolve) => {
        sound.onended = resolve;
        signal.addEventListener("abort", resolve);
      });
    } finally {
      context.close();
    }
  });
}
