// Raw samples, which have no header and which no browser decodes.

/** @import { Raw } from "./clips.js" */

/**
 * Each encoding's width in bytes, and how to read a sample as a number from -1 to 1.
 * @type {Record<string, [width: number, read: (bytes: DataView, at: number) => number]>}
 */
const readers = {
  s16le: [2, (bytes, at) => bytes.getInt16(at, true) / 2 ** 15],
  s16be: [2, (bytes, at) => bytes.getInt16(at) / 2 ** 15],
  s24le: [3, (bytes, at) => (256 * bytes.getInt16(at + 1, true) + bytes.getUint8(at)) / 2 ** 23],
  s24be: [3, (bytes, at) => (256 * bytes.getInt16(at) + bytes.getUint8(at + 2)) / 2 ** 23],
  s32le: [4, (bytes, at) => bytes.getInt32(at, true) / 2 ** 31],
  s32be: [4, (bytes, at) => bytes.getInt32(at) / 2 ** 31],
  s8: [1, (bytes, at) => bytes.getInt8(at) / 2 ** 7],
  u8: [1, (bytes, at) => bytes.getUint8(at) / 2 ** 7 - 1],
  f32le: [4, (bytes, at) => bytes.getFloat32(at, true)],
  f32be: [4, (bytes, at) => bytes.getFloat32(at)],
  f64le: [8, (bytes, at) => bytes.getFloat64(at, true)],
  f64be: [8, (bytes, at) => bytes.getFloat64(at)],
  mulaw: [1, (bytes, at) => expandMuLaw(bytes.getUint8(at)) / 2 ** 15],
  alaw: [1, (bytes, at) => expandALaw(bytes.getUint8(at)) / 2 ** 15],
};

export const encodings = Object.keys(readers);

/** @param {number} byte As G.711 defines it. */
function expandMuLaw(byte) {
  const bias = 132;
  const bits = ~byte;
  const size = ((8 * (bits & 15) + bias) << ((bits >> 4) & 7)) - bias;
  return bits & 128 ? -size : size;
}

/** @param {number} byte As G.711 defines it. */
function expandALaw(byte) {
  const bits = byte ^ 0x55;
  const segment = (bits >> 4) & 7;
  const step = 16 * (bits & 15) + 8;
  const size = segment === 0 ? step : (step + 256) << (segment - 1);
  return bits & 128 ? size : -size;
}

/**
 * @param {ArrayBuffer} data
 * @param {Raw} raw
 */
export function decodeSamples(data, { encoding = "", rate, channels = 1 }) {
  const [width, read] = readers[encoding];
  const bytes = new DataView(data);
  const numberOfChannels = Number(channels);
  const length = Math.floor(data.byteLength / (width * numberOfChannels));
  const buffer = new AudioBuffer({ length, numberOfChannels, sampleRate: Number(rate) });
  for (let channel = 0; channel < numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let i = 0; i < length; i++) samples[i] = read(bytes, width * (i * numberOfChannels + channel));
  }
  return buffer;
}
