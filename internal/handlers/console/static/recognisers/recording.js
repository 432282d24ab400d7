// Recordings, as WAV files.

/** @import { Microphone } from "./microphone.js" */

/** The most seconds that are recorded of each kind of sound. */
export const longest = { word: 3, phrase: 20, background: 300 };

/**
 * Records until the microphone is stopped or the time is up.
 * @param {Microphone} microphone
 * @param {number} seconds
 * @param {AbortSignal} signal Throws the recording away.
 */
export async function record(microphone, seconds, signal) {
  /** @type {Int16Array<ArrayBuffer>[]} */
  const blocks = [];
  let samples = 0;
  microphone.onBlock = (block) => {
    blocks.push(block);
    samples += block.length;
    if (samples >= seconds * microphone.rate) microphone.toggle.stop();
  };
  await microphone.toggle.stopped;
  signal.throwIfAborted();
  return new File([...header(microphone.rate, 2 * samples), ...blocks], "recording.wav", { type: "audio/wav" });
}

/**
 * Returns what comes before 16-bit mono samples in a WAV file.
 * @param {number} rate
 * @param {number} dataBytes
 */
function header(rate, dataBytes) {
  const [pcm, channels, frameBytes, bits] = [1, 1, 2, 16];
  return [
    "RIFF",
    Uint32Array.of(36 + dataBytes),
    "WAVEfmt ",
    Uint32Array.of(16),
    Uint16Array.of(pcm, channels),
    Uint32Array.of(rate, rate * frameBytes),
    Uint16Array.of(frameBytes, bits),
    "data",
    Uint32Array.of(dataBytes),
  ];
}
