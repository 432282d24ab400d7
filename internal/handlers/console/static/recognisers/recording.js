// Recordings, as WAV files.

/** @import { Microphone } from "./microphone.js" */

/** The most seconds that are recorded. The server takes no longer clip. */
export const longest = { clip: 60, counterExample: 300 };

/**
 * Records until the microphone is stopped or the time is up. In the second case there is a warning for the user.
 * @param {Microphone} microphone
 * @param {number} seconds
 * @param {AbortSignal} signal Throws the recording away.
 */
export async function record(microphone, seconds, signal) {
  /** @type {Int16Array<ArrayBuffer>[]} */
  const blocks = [];
  const most = seconds * microphone.rate;
  const { button } = microphone.toggle;
  let samples = 0;
  microphone.onBlock = (block) => {
    const kept = block.subarray(0, most - samples);
    blocks.push(kept);
    samples += kept.length;
    button.dataset.seconds = String(Math.floor(samples / microphone.rate));
    if (samples === most) microphone.toggle.stop();
  };
  await microphone.toggle.stopped;
  delete button.dataset.seconds;
  signal.throwIfAborted();
  const file = new File([...header(microphone.rate, 2 * samples), ...blocks], "recording.wav", { type: "audio/wav" });
  const warning = `The recording was cut off at its limit of ${seconds} s. Press Stop when you have finished.`;
  return { file, warning: samples === most ? warning : undefined };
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
