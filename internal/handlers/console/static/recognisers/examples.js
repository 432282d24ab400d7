// The built-in recogniser: four words of 40 events, for those with no microphone.

import { path, send } from "../lib/api.js";

const name = "example-sweeps";
const channels = 40;
const seconds = 0.6;

/**
 * When each channel fires. Both the channel and the time run from 0 to 1.
 * @type {Record<string, (channel: number) => number>}
 */
const sweeps = {
  rise: (channel) => channel,
  fall: (channel) => 1 - channel,
  spread: (channel) => Math.abs(2 * channel - 1),
  wave: (channel) => (1 + Math.sin(4 * Math.PI * channel)) / 2,
};

export async function loadSweeps() {
  await send({ method: "PUT", path: path("recognisers", name), json: { input: "events", channels } });
  for (const [word, when] of Object.entries(sweeps)) {
    const events = Array.from({ length: channels }, (_, channel) => ({
      channel,
      time: Math.round(1000 * seconds * when(channel / (channels - 1))) / 1000,
    }));
    await send({ method: "POST", path: path("recognisers", name, "words", word, "examples"), json: { events } });
  }
  return name;
}
