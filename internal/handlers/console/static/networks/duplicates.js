// The codes that lie near each other, as sets or as pairs.

/** @import { PairsLine } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { Row } from "../lib/listing.js" */
import { lines, path } from "../lib/api.js";
import { choiceControl, group, mount } from "../lib/controls.js";
import { byId, counted, hint, percent, reveal } from "../lib/dom.js";
import { contentsOf } from "../lib/fields.js";
import { Job, onControls } from "../lib/jobs.js";
import { listing } from "../lib/listing.js";
import { derive, network, state } from "../lib/state.js";
import { overridingFilterControl } from "./filter.js";
import { boundControls, describeBounds, describeScope, overDefaults, shiftControl } from "./options.js";
import { nearness } from "./result.js";

/** A wide radius makes a pair of every two codes, which no page could hold. Past this, only a file has all. */
const mostRows = 100_000;

const meaningOfSets = "Each code of a set is that near to its first code, and no code is in two sets.";

const form = byId("duplicates-form", HTMLFormElement);
const clusters = choiceControl("List", [
  ["sets of near codes", true],
  ["every near pair", false],
]);
const options = mount(
  "duplicates-options",
  group({ ...boundControls(), max_shift: shiftControl(), clusters, filter: overridingFilterControl() }),
);

/** @type {Job<{status: string, table?: HTMLElement[]}>} */
const duplicates = new Job("Finding duplicates…", () => [state.revision, contentsOf(form)]);

/**
 * @param {Call} call
 * @param {(share: number) => void} [onProgress]
 * @returns {AsyncGenerator<Row>}
 */
async function* search(call, onProgress) {
  /** @type {AsyncGenerator<PairsLine>} */
  const found = lines(call);
  for await (const line of found) {
    if (line.type === "progress") onProgress?.(line.done);
    if (line.type === "cluster") {
      const [first, ...others] = line.ids;
      yield { "First code": first, "Codes near it": others.join(", "), "Codes in the set": line.ids.length };
    }
    if (line.type === "pair") yield { Code: line.a, "Is near": line.b, ...nearness(line) };
  }
}

function find() {
  const target = network();
  if (!target) return;
  duplicates.start(async (signal, show) => {
    const json = options.read();
    const applied = overDefaults(target, json);
    const within = describeBounds(applied);
    if (!within) throw new Error("First say how near two codes must be to count as duplicates.");
    /** @type {Call} */
    const call = { method: "POST", path: path("networks", target.name, "pairs"), json };
    /** @type {Row[]} */
    const rows = [];
    for await (const row of search({ ...call, signal }, (done) => show({ status: `${percent(done)} searched.` }))) {
      rows.push(row);
      if (rows.length > mostRows) break;
    }
    const cut = rows.length > mostRows;
    const count = counted(Math.min(rows.length, mostRows), json?.clusters ? "set" : "pair");
    const shifted = applied.max_shift ? `, shifted by up to ${applied.max_shift}` : "";
    const meaning = json?.clusters && rows.length > 0 ? ` ${meaningOfSets}` : "";
    show({
      status: `${cut ? "More than " : ""}${count} of codes ${within}${shifted}${describeScope(applied)}.${meaning}`,
      table: listing("duplicates", rows, cut ? (signal) => search({ ...call, signal }) : undefined),
    });
  });
}

derive(
  () => [duplicates.value, duplicates.busy],
  () => {
    const { status, table } = duplicates.value ?? {};
    const answer = byId("duplicates", HTMLElement);
    const text = table || duplicates.busy ? status : "Stopped before the end.";
    answer.replaceChildren(...(status && text ? [hint(text), ...(table ?? [])] : []));
    if (table) reveal(answer);
  },
);

onControls({ "duplicates-form": find });
