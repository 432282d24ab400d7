// Runs on the audio thread, and posts the microphone's samples as 16-bit blocks.

const blockSize = 2048;

class Capture extends AudioWorkletProcessor {
  #block = new Int16Array(blockSize);
  #filled = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      this.#block[this.#filled++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
      if (this.#filled === blockSize) {
        this.port.postMessage(this.#block);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
