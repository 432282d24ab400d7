// Starts the console. Each module draws its own part of the page from the state in lib/state.js.

import { byId } from "./lib/dom.js";
import { askForKey } from "./lib/key.js";
import { route } from "./lib/shelf.js";
import "./networks/analysis.js";
import "./networks/compare.js";
import "./networks/creation.js";
import "./networks/editor.js";
import "./networks/duplicates.js";
import "./networks/lookup.js";
import "./networks/settings.js";
import "./networks/simulation.js";
import "./networks/upload.js";
import "./recognisers/creation.js";
import "./recognisers/live.js";
import "./recognisers/settings.js";
import "./recognisers/words.js";

byId("key-change", HTMLButtonElement).onclick = async () => {
  if (await askForKey("Enter another key, or none to forget this one.")) route();
};
addEventListener("hashchange", route);
route();
