// Pads to tap, one for each channel of events.

import { hint, html } from "../lib/dom.js";

/**
 * @param {number} channels
 * @param {(channel: number, seconds: number) => void} onTap Is given the time on the page's clock.
 */
export function tapPads(channels, onTap) {
  const buttons = Array.from({ length: channels }, (_, channel) => {
    const button = html("button", { type: "button" }, channels === 1 ? "Tap here" : String(channel));
    if (channels > 1) button.ariaLabel = `Channel ${channel}`;
    // A click comes when the finger lifts, which is too late and too uneven for a rhythm.
    button.onpointerdown = (event) => onTap(channel, event.timeStamp / 1000);
    return button;
  });
  const pads = html("div", { className: "pads" }, ...buttons);
  pads.onkeydown = (event) => {
    const { key } = event;
    const focused = key === " " || key === "Enter" ? buttons.findIndex((button) => button.matches(":focus")) : -1;
    const channel = /^\d$/.test(key) ? Number(key) : focused;
    if (channel < 0 || channel >= channels || event.repeat) return;
    buttons[channel].focus();
    onTap(channel, event.timeStamp / 1000);
  };
  const keys = channels === 1 ? "the space bar" : `the keys 0 to ${Math.min(channels - 1, 9)}`;
  return [pads, hint(`You can also tap with ${keys}, while a pad has the focus.`)];
}
