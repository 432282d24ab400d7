// The stored codes: paging and searching them, and showing, editing and deleting one.

/** @import { Code, CodePage, Network } from "../../api" */
import { json, parseJSON, path, Refusal, send } from "../lib/api.js";
import { byId, counted, html } from "../lib/dom.js";
import { field, fill, objectIn, textIn } from "../lib/fields.js";
import { save } from "../lib/files.js";
import { act, Job, onControls } from "../lib/jobs.js";
import { change } from "../lib/shelf.js";
import { Choice, derive, network, state } from "../lib/state.js";
import { lookUpStored } from "./lookup.js";
import { decode, readPatterns } from "./pattern.js";
import { picture } from "./picture.js";

const mostCodes = 64;
const mostCells = 1 << 19;

/** The search that was submitted, and the cursor of each page up to the one shown. */
const search = new Choice({ id: "", filter: "", cursors: [""] });
/** The id of the code that was chosen. With none, the page's first is shown. */
const chosen = new Choice(/** @type {string | undefined} */ (undefined), () => [search.value]);
const adding = new Choice(false, () => [search.value, chosen.value]);
/** @type {Job<CodePage>} */
const page = new Job("Loading codes…", () => [state.revision, search.value]);
const download = new Job("Exporting…");

/** Returns the code that is shown, if there is one. */
export function chosenCode() {
  const codes = page.value?.codes;
  return codes?.find(({ id }) => id === chosen.value) ?? codes?.at(0);
}

/** @param {Record<string, string | number>} parameters Those that are empty are left out. */
function codesPath(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return path("networks", state.name, "codes") + (given.length > 0 ? `?${query}` : "");
}

/**
 * @param {Network} target
 * @param {AbortSignal} signal
 * @returns {Promise<CodePage>}
 */
async function fetchPage(target, signal) {
  const { id, filter, cursors } = search.value;
  if (id === "") {
    const limit = Math.min(mostCodes, Math.floor(mostCells / target.length));
    const route = codesPath({ limit, filter, cursor: cursors[cursors.length - 1] });
    return json({ method: "GET", path: route, quiet: true, signal });
  }
  const code = await fetchCode(target, id, signal);
  return { codes: code ? [code] : [] };
}

/**
 * @param {Network} target
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Code | undefined>}
 */
async function fetchCode(target, id, signal) {
  try {
    return await json({ method: "GET", path: path("networks", target.name, "codes", id), quiet: true, signal });
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return undefined;
    throw error;
  }
}

derive(
  () => [network() !== undefined, state.readOnly, state.revision, search.value],
  () => {
    const target = network();
    if (target && !state.readOnly) page.start(async (signal, show) => show(await fetchPage(target, signal)));
  },
);

function describePage() {
  const { id, filter, cursors } = search.value;
  if (state.readOnly) return "The read key may look things up, but not list the codes.";
  if (!page.value) return "";
  if (page.value.codes.length > 0) return `Page ${cursors.length}.`;
  return id || filter ? "No code fits that search." : "None here. Add one, or upload a file.";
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
  return html("button", { type: "button", title: code.id, onclick }, picture(decode(code, length)), code.id);
}

derive(
  () => [page.value, state.readOnly],
  () => {
    const codes = page.value?.codes ?? [];
    byId("codes", HTMLElement).replaceChildren(...codes.map((code) => tile(code, network()?.length ?? 1)));
    byId("codes-hint", HTMLElement).textContent = describePage();
    byId("codes-previous", HTMLButtonElement).disabled = search.value.cursors.length === 1;
    byId("codes-next", HTMLButtonElement).disabled = !page.value?.next_cursor;
    byId("codes-purge", HTMLElement).hidden = codes.length === 0 || !search.value.filter || search.value.id !== "";
  },
);

derive(
  () => [chosenCode(), adding.value],
  () => {
    const code = adding.value ? undefined : chosenCode();
    for (const button of byId("codes", HTMLElement).querySelectorAll("button")) {
      button.ariaPressed = String(button.title === code?.id);
    }
    byId("code-form", HTMLElement).hidden = !code && !adding.value;
    for (const id of ["code-near", "code-delete"]) byId(id, HTMLElement).hidden = !code;
    byId("code-id", HTMLInputElement).readOnly = code !== undefined;
    fill({ "code-id": code?.id, "code-pattern": code?.hex ?? code?.values, "code-metadata": code?.metadata });
  },
);

/** @param {AbortSignal} signal */
async function saveCode(signal) {
  const target = network();
  if (!target) return;
  const old = adding.value ? undefined : chosenCode();
  const patterns = readPatterns(textIn("code-pattern"), "", target);
  if (patterns.length > 1) throw new Error("A code has one pattern. To add many codes, upload a file.");
  const metadata = objectIn("code-metadata", "The metadata");
  const code = { id: old?.id ?? (textIn("code-id") || undefined), ...patterns[0], output: old?.output, metadata };
  if (!old && code.id && (await fetchCode(target, code.id, signal))) {
    throw new Error(`There is already a code called “${code.id}”. Find it to edit it, or choose another id.`);
  }
  /** @type {{ids: string[]}} */
  const { ids } = await json({
    method: "POST",
    path: path("networks", target.name, "codes"),
    json: { codes: [code] },
    signal,
  });
  if (old || network()?.name !== target.name) return;
  fill({ "codes-id": ids[0], "codes-filter": "" });
  search.value = { id: ids[0], filter: "", cursors: [""] };
}

/** @param {(cursors: string[]) => string[]} turn */
function turnPage(turn) {
  search.value = { ...search.value, cursors: turn(search.value.cursors) };
}

function deleteChosen() {
  const code = chosenCode();
  const route = path("networks", state.name, "codes", code?.id ?? "");
  if (code && confirm(`Delete the code ${code.id}?`)) change(() => send({ method: "DELETE", path: route }));
}

function deleteFound() {
  const { filter } = search.value;
  const shown = counted(page.value?.codes.length ?? 0, "code");
  if (!confirm(`Delete every code that passes ${filter}? That is the ${shown} shown, and any on other pages.`)) return;
  change(() => send({ method: "POST", path: `${codesPath()}/delete`, json: { filter: parseJSON(filter) } }));
}

function exportCodes() {
  const { name } = state;
  const route = codesPath({ filter: search.value.filter });
  download.start(async (signal) => {
    const response = await send({ method: "GET", path: route, accept: "application/x-ndjson", signal });
    save(await response.blob(), `${name}.ndjson`);
  });
}

onControls({
  "codes-search": () => {
    search.value = { id: field("codes-id").value, filter: textIn("codes-filter"), cursors: [""] };
  },
  "codes-previous": () => turnPage((cursors) => cursors.slice(0, -1)),
  "codes-next": () => turnPage((cursors) => [...cursors, page.value?.next_cursor ?? ""]),
  "codes-add": () => {
    adding.value = true;
  },
  "codes-export": exportCodes,
  "codes-purge": deleteFound,
  "code-form": () => change(saveCode),
  "code-near": () => lookUpStored(chosenCode()?.id ?? ""),
  "code-delete": deleteChosen,
});
