// The stored codes: paging, searching, exporting and choosing one.

/** @import { Code, CodePage, Filter, Network } from "../../api" */
import { explainLoss, json, path, query, send } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId, counted, html } from "../lib/dom.js";
import { fill } from "../lib/fields.js";
import { save } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { describeMetadata } from "../lib/metadata.js";
import { Choice, derive, network, state } from "../lib/state.js";
import { countAndDelete } from "./bulk.js";
import { describeFilter, filterControl } from "./filter.js";
import { decode } from "./pattern.js";
import { picture } from "./picture.js";

/** @typedef {{prefix?: string, filter?: Filter, cursors: string[]}} Search The cursors lead to the page that is shown. */

const mostCodes = 64;
const mostCells = 1 << 19;
/** A longer id does not fit under its picture. */
const longestCaption = 8;

const conditions = mount("codes-filter", filterControl());
const search = new Choice(/** @type {Search} */ ({ cursors: [] }));
/** The id of the code that was chosen. With none, the page's first is shown. */
const chosen = new Choice(/** @type {string | undefined} */ (undefined), () => [search.value]);
/** Whether a new code is being typed, in place of the chosen one. */
export const adding = new Choice(false, () => [search.value, chosen.value]);
/** @type {Job<CodePage>} */
const page = new Job("Loading codes…", () => [state.revision, search.value]);
const download = new Job("Exporting…");

/** Returns the code that is shown, if there is one. */
export function chosenCode() {
  const codes = page.value?.codes;
  return codes?.find(({ id }) => id === chosen.value) ?? codes?.at(0);
}

/**
 * Shows the codes whose ids start with some text. If that is a whole id, its code comes first.
 * @param {string} prefix
 */
export function findCodes(prefix) {
  fill({ "codes-id": prefix });
  conditions.write(undefined);
  search.value = { prefix, cursors: [] };
}

/** @param {{limit?: number, cursor?: string}} [paging] */
function searchPath(paging) {
  const { prefix, filter } = search.value;
  return path("networks", state.name, "codes") + query({ prefix, filter: JSON.stringify(filter), ...paging });
}

/**
 * @param {Network} target
 * @param {AbortSignal} signal
 * @returns {Promise<CodePage>}
 */
function fetchPage(target, signal) {
  const limit = Math.min(mostCodes, Math.floor(mostCells / target.length));
  return json({ method: "GET", path: searchPath({ limit, cursor: search.value.cursors.at(-1) }), quiet: true, signal });
}

/**
 * Fetches a code as it is now, if there is one. The id goes in the query, since a path cannot hold one such as “..”.
 * @param {Network} target
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function fetchCode(target, id, signal) {
  const route = path("networks", target.name, "codes") + query({ prefix: id, limit: 1 });
  /** @type {CodePage} */
  const { codes } = await json({ method: "GET", path: route, quiet: true, signal });
  return codes.find((code) => code.id === id);
}

derive(
  () => [network() !== undefined, state.readOnly, state.revision, search.value],
  () => {
    const target = network();
    if (!target || state.readOnly) return;
    page.start(async (signal, show) => {
      show(await fetchPage(target, signal));
    });
  },
);

function describePage() {
  const { prefix, filter, cursors } = search.value;
  if (state.readOnly) return "The read key may look things up, but not list the codes.";
  if (!page.value) return page.busy ? "" : "They could not be loaded. Press Search to try again.";
  const { codes, next_cursor: next } = page.value;
  if (codes.length === 0 && (prefix || filter)) return "No code fits that search.";
  if (codes.length === 0) return "None here. Add one, or upload a file.";
  const which = next || cursors.length > 0 ? `Page ${cursors.length + 1} of the codes` : counted(codes.length, "code");
  return `${which}${describeSearch()}.`;
}

/** Says which codes were searched for, as the end of a sentence. */
function describeSearch() {
  const { prefix, filter } = search.value;
  return [prefix && ` whose id starts with “${prefix}”`, filter && ` where ${describeFilter(filter)}`]
    .filter(Boolean)
    .join(", and");
}

/**
 * @param {Code} code
 * @param {number} length
 */
function tile(code, length) {
  const onclick = () =>
    act(() => {
      chosen.value = code.id;
      adding.value = false;
    });
  const caption = html("span", {}, code.id, html("small", {}, describeMetadata(code.metadata)));
  return html("button", { type: "button", title: code.id, onclick }, picture(decode(code, length)), caption);
}

derive(
  () => [page.value],
  () => {
    const codes = page.value?.codes ?? [];
    byId("codes", HTMLElement).replaceChildren(...codes.map((code) => tile(code, network()?.length ?? 1)));
    const hasLongIds = codes.some(({ id }) => id.length > longestCaption);
    byId("codes", HTMLElement).classList.toggle("rows", hasLongIds);
    byId("codes-previous", HTMLButtonElement).disabled = search.value.cursors.length === 0;
    byId("codes-next", HTMLButtonElement).disabled = !page.value?.next_cursor;
    const { prefix, filter } = search.value;
    byId("codes-purge", HTMLElement).hidden = codes.length === 0 || !(prefix || filter);
    byId("codes-export", HTMLElement).textContent = prefix || filter ? "Export all found" : "Export all";
    const names = new Set(codes.flatMap(({ metadata = {} }) => Object.keys(metadata)));
    byId("metadata-names", HTMLElement).replaceChildren(...[...names].map((name) => new Option(name)));
  },
);

derive(
  () => [page.value, page.busy, network()?.count, state.readOnly],
  () => {
    byId("codes-hint", HTMLElement).textContent = describePage();
    const { prefix, filter, cursors } = search.value;
    const isSearching = Boolean(prefix || filter) || cursors.length > 0;
    byId("networks-open", HTMLElement).classList.toggle("bare", network()?.count === 0 && !isSearching);
  },
);

derive(
  () => [chosenCode(), adding.value],
  () => {
    const code = adding.value ? undefined : chosenCode();
    for (const button of byId("codes", HTMLElement).querySelectorAll("button")) {
      button.ariaPressed = String(button.title === code?.id);
    }
  },
);

/** @param {(cursors: string[]) => string[]} turn */
function turnPage(turn) {
  search.value = { ...search.value, cursors: turn(search.value.cursors) };
}

function deleteFound() {
  const { prefix, filter } = search.value;
  countAndDelete({ prefix, filter }, describeSearch());
}

function exportCodes() {
  const { name } = state;
  const route = searchPath();
  download.start(async (signal) => {
    const response = await send({ method: "GET", path: route, accept: "application/x-ndjson", signal });
    save(await response.blob().catch(explainLoss), `${name}.ndjson`);
  });
}

onControls({
  "codes-search": () => {
    const prefix = byId("codes-id", HTMLInputElement).value || undefined;
    search.value = { prefix, filter: conditions.read(), cursors: [] };
  },
  "codes-previous": () => turnPage((cursors) => cursors.slice(0, -1)),
  "codes-next": () => turnPage((cursors) => [...cursors, page.value?.next_cursor ?? ""]),
  "codes-export": exportCodes,
  "codes-purge": deleteFound,
});
