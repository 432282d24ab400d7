// A network's defaults.

/** @import { Options } from "../../api" */
/** @import { Control } from "../lib/controls.js" */
import { path, send } from "../lib/api.js";
import { group, mount } from "../lib/controls.js";
import { byId } from "../lib/dom.js";
import { onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { derive, network, state } from "../lib/state.js";
import { dynamicsControl } from "./dynamics.js";
import { filterControl } from "./filter.js";
import { countControl, describeRule, describeScope, ruleControls } from "./options.js";

/** @type {Control<Options>} */
const defaults = mount(
  "defaults",
  group({ ...ruleControls(), top_k: countControl(), filter: filterControl(), dynamics: dynamicsControl("the usual") }),
);

// The defaults are compared as text, so that a change to the codes leaves what is half typed here alone.
derive(
  () => [JSON.stringify(network()?.defaults)],
  () => {
    const stored = network()?.defaults ?? {};
    const open = byId("networks-open", HTMLElement);
    open.dataset.kind = network()?.kind;
    open.classList.toggle("filtered", describeScope(stored) !== "");
    byId("network-rule", HTMLElement).textContent = describeRule(stored);
    defaults.write(stored);
  },
);

async function saveDefaults() {
  await send({ method: "PUT", path: path("networks", state.name), json: { defaults: defaults.read() ?? {} } });
  return "The defaults are saved.";
}

onControls({ "defaults-form": () => change(saveDefaults) });
