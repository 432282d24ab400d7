// The form for a new recogniser.

import { byId } from "../lib/dom.js";
import { numberIn, textIn } from "../lib/fields.js";
import { onCreate } from "../lib/shelf.js";
import { derive } from "../lib/state.js";

/** @param {string} text A number of columns, or their names. */
function readColumns(text) {
  if (/^\d+$/.test(text)) return { channels: Number(text) };
  // A row of a spreadsheet is pasted with tabs. A name may hold spaces.
  const names = text.split(/[,;\t]/).map((name) => name.trim());
  return { columns: names.filter(Boolean) };
}

/** @type {Record<string, () => object>} */
const settings = {
  audio: () => ({}),
  knocks: () => ({ input: "events", channels: 1 }),
  drawings: () => ({ input: "samples", columns: ["x", "y"], rate: 60 }),
  samples: () => ({ input: "samples", ...readColumns(textIn("new-columns")), rate: numberIn("new-rate") }),
  events: () => ({ input: "events", channels: numberIn("new-channels") }),
};

derive(
  () => [textIn("new-input")],
  () => {
    for (const label of byId("recognisers-form", HTMLElement).querySelectorAll("label")) {
      label.hidden = label.dataset.for !== undefined && label.dataset.for !== textIn("new-input");
      // The browser would otherwise insist on a required field that nobody can see.
      label.control?.toggleAttribute("disabled", label.hidden);
    }
  },
);

onCreate("recognisers", () => settings[textIn("new-input")]());
