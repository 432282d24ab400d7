// Shows the half of the console that the address names: #networks=NAME or #recognisers=NAME.

import { report } from "./lib/action.js";
import { byId } from "./lib/dom.js";
import { askForKey } from "./lib/key.js";
import { networks } from "./networks/view.js";
import { recognisers } from "./recognisers/view.js";

const shelves = { networks, recognisers };

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const shown = address.has("recognisers") ? "recognisers" : "networks";
  for (const kind of Object.keys(shelves)) {
    byId(kind, HTMLElement).hidden = kind !== shown;
    byId(`${kind}-tab`, HTMLElement).ariaCurrent = kind === shown ? "page" : null;
  }
  shelves[shown].open(address.get(shown) || undefined).catch(report);
}

byId("key-change", HTMLButtonElement).onclick = async () => {
  if (await askForKey("Enter another key, or none to forget this one.")) route();
};
addEventListener("hashchange", route);
route();
