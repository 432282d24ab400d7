// A network's defaults.

/** @import { Options } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
import { path, send } from "../lib/api.js";
import { changedFields } from "../lib/changes.js";
import { group, mount } from "../lib/controls.js";
import { byId } from "../lib/dom.js";
import { onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { derive, network, state } from "../lib/state.js";
import { dynamicsControl } from "./dynamics.js";
import { filterControl } from "./filter.js";
import { countControl, describeRule, describeScope, groupControl, ruleControls } from "./options.js";

/** @type {Control<Options>} */
const defaults = mount(
  "defaults",
  group({
    ...ruleControls(),
    top_k: countControl(),
    group_by: groupControl(),
    filter: filterControl(),
    dynamics: dynamicsControl("the usual"),
  }),
);

/**
 * What the form held before the user touched it.
 * @type {Options | undefined}
 */
let shown;

// The defaults are compared as text, so that a change to the codes leaves what is half typed here alone.
derive(
  () => [JSON.stringify(network()?.defaults)],
  () => {
    const stored = network()?.defaults ?? {};
    const open = byId("networks-open", HTMLElement);
    open.dataset.kind = network()?.kind;
    open.dataset.measure = network()?.measure;
    open.classList.toggle("grouped", Boolean(stored.group_by));
    open.classList.toggle("filtered", describeScope(stored) !== "");
    byId("network-rule", HTMLElement).textContent = describeRule(stored);
    defaults.write(stored);
    shown = defaults.read();
  },
);

async function saveDefaults() {
  // The server replaces each option whole, and removes one that is null.
  const changes = [...changedFields(shown, defaults.read())].map(([name, value]) => [name, value ?? null]);
  await send({ method: "PATCH", path: path("networks", state.name), json: { defaults: Object.fromEntries(changes) } });
  return "The defaults are saved.";
}

onControls({ "defaults-form": () => change(saveDefaults) });
