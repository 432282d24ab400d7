// The codes that lie near each other, as sets or as pairs.

/** @import { PairsLine } from "../../api" */
/** @import { Cell } from "../lib/dom.js" */
import { lines, path } from "../lib/api.js";
import { choiceControl, group, mount } from "../lib/controls.js";
import { byId, counted, hint, percent, reveal } from "../lib/dom.js";
import { contentsOf } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { listing } from "../lib/listing.js";
import { derive, network, state } from "../lib/state.js";
import { overridingFilterControl } from "./filter.js";
import { boundControls, describeBounds, describeScope, overDefaults } from "./options.js";
import { nearness } from "./result.js";

/** A wide radius makes a pair of every two codes, which no browser could hold. */
const mostRows = 100_000;

const form = byId("duplicates-form", HTMLFormElement);
const clusters = choiceControl("List", [
  ["sets of near codes", true],
  ["every near pair", false],
]);
const options = mount("duplicates-options", group({ ...boundControls(), clusters, filter: overridingFilterControl() }));

/** @type {Job<{status: string, rows?: Record<string, Cell>[]}>} */
const duplicates = new Job("Finding duplicates…", () => [state.revision, contentsOf(form)]);

function find() {
  const target = network();
  if (!target) return;
  duplicates.start(async (signal, show) => {
    const json = options.read();
    const applied = overDefaults(target, json);
    const within = describeBounds(applied);
    if (!within) throw new Error("First say how near two codes must be to count as duplicates.");
    /** @type {AsyncGenerator<PairsLine>} */
    const found = lines({ method: "POST", path: path("networks", target.name, "pairs"), json, signal });
    /** @type {Record<string, Cell>[]} */
    const rows = [];
    for await (const line of found) {
      if (line.type === "progress") show({ status: `${percent(line.done)} searched.` });
      if (line.type === "cluster") rows.push({ Codes: line.ids.join(", "), "How many": line.ids.length });
      if (line.type === "pair") rows.push({ Code: line.a, "Is near": line.b, ...nearness(line) });
      if (rows.length === mostRows) break;
    }
    const count = counted(rows.length, json?.clusters ? "set" : "pair");
    const cut = rows.length === mostRows ? " The search stopped there: there may be more." : "";
    show({ status: `${count} of codes ${within}${describeScope(applied)}.${cut}`, rows });
  });
}

derive(
  () => [duplicates.value, duplicates.busy],
  () => {
    const { status, rows } = duplicates.value ?? {};
    const answer = byId("duplicates", HTMLElement);
    const text = rows || duplicates.busy ? status : "Stopped before the end.";
    answer.replaceChildren(...(status && text ? [hint(text), ...listing("duplicates", rows ?? [])] : []));
    if (rows) reveal(answer);
  },
);

onControls({ "duplicates-form": find });
