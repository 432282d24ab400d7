// A network's first codes, as pictures to take a probe from.

/** @import { Code, Network } from "../../api" */
/** @import { Cells } from "./pattern.js" */
import { json, path } from "../lib/api.js";
import { byId, html, messageOf } from "../lib/dom.js";
import { decode } from "./pattern.js";
import { picture } from "./picture.js";

const gallery = byId("codes", HTMLElement);
const hint = byId("codes-hint", HTMLElement);
const mostCodes = 64;
const mostCells = 1 << 19;

/**
 * Shows the codes and returns the first, which starts as the chosen one.
 * @param {Network} network
 * @param {AbortSignal} signal
 * @param {(cells: Cells) => void} onChoose
 * @returns {Promise<Cells | undefined>}
 */
export async function showCodes(network, signal, onChoose) {
  gallery.replaceChildren();
  const limit = Math.min(mostCodes, Math.floor(mostCells / network.length));
  /** @type {Code[]} */
  let codes;
  try {
    ({ codes } = await json({
      method: "GET",
      path: `${path("networks", network.name, "codes")}?limit=${limit}`,
      quiet: true,
      signal,
    }));
  } catch (error) {
    // The read key may not fetch codes, but may still recall from a drawing.
    signal.throwIfAborted();
    hint.textContent = `Not shown: ${messageOf(error)}.`;
    return undefined;
  }
  const part = network.count > codes.length ? `The first ${codes.length}. ` : "";
  hint.textContent = codes.length > 0 ? `${part}Choose one to damage and recall.` : "None yet. Upload a file below.";
  const patterns = codes.map((code) => decode(code, network.length));
  const buttons = codes.map(({ id }, i) => {
    const onclick = () => {
      for (const button of buttons) button.ariaPressed = String(button === buttons[i]);
      onChoose(patterns[i]);
    };
    return html(
      "button",
      { type: "button", title: id, ariaPressed: String(i === 0), onclick },
      picture(patterns[i]),
      id,
    );
  });
  gallery.append(...buttons);
  return patterns.at(0);
}
