// What the two halves share: the address, and the list of named things to make, open and delete.

/** @import { Network, Recogniser } from "../../api" */
/** @import { Note } from "./dom.js" */
/** @import { Choice } from "./state.js" */
import { isReadKey, json, path, send } from "./api.js";
import { byId, counted, html } from "./dom.js";
import { textIn } from "./fields.js";
import { done, Job, onControls } from "./jobs.js";
import { derive, render, state } from "./state.js";

const halves = /** @type {const} */ (["networks", "recognisers"]);
const nouns = { networks: "network", recognisers: "recogniser" };
const listing = new Job("Loading…");
const changes = new Job("Saving…", () => [], { writes: true });

/**
 * @param {string} half
 * @param {string} name
 */
function address(half, name) {
  return `#${new URLSearchParams({ [half]: name })}`;
}

/** Opens what the address names: #networks=NAME or #recognisers=NAME, or with no name the first. */
export function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  state.half = asked.has("recognisers") ? "recognisers" : "networks";
  state.name = asked.get(state.half) ?? "";
  state.items = undefined;
  state.visit++;
  for (const form of document.querySelectorAll("form")) form.reset();
  for (const part of document.querySelectorAll("details")) part.open = false;
  return list();
}

function list() {
  const { half } = state;
  return listing.start(async (signal) => {
    /** @type {Record<string, (Network | Recogniser)[]>} */
    const answer = await json({ method: "GET", path: path(half), quiet: true, signal });
    const readOnly = await isReadKey(signal);
    signal.throwIfAborted();
    state.items = answer[half];
    state.readOnly = readOnly;
    state.name ||= state.items.at(0)?.name ?? "";
    history.replaceState(null, "", address(half, state.name));
  });
}

/** Notes that what is stored has changed, which ends every result that came from it. */
export function refresh() {
  state.revision++;
  render();
  return list();
}

/**
 * Opens a network or a recogniser of the current half.
 * @param {string} name
 */
export function open(name) {
  history.pushState(null, "", address(state.half, name));
  return route();
}

/**
 * Makes a change to what is stored, and then shows it.
 * @param {(signal: AbortSignal) => Promise<string>} work Returns a sentence that says what was done.
 */
export function change(work) {
  const { visit } = state;
  return changes.start(async (signal) => {
    const sentence = await work(signal);
    await refresh();
    if (state.visit === visit) done.value = sentence;
  });
}

/**
 * Ends a write of files by saying what became of each. If the user has moved on, its warnings become a failure, which
 * shows wherever the user is.
 * @param {Note[]} notes
 * @param {Choice<Note[]> | undefined} list Where the notes go, while the write is still in view.
 */
export async function report(notes, list) {
  const refreshed = refresh();
  if (list) list.value = notes;
  await refreshed;
  const warnings = notes.filter(({ warning }) => warning).map(({ text }) => text);
  if (!list && warnings.length > 0) throw new Error(warnings.join(" "));
}

/**
 * Deletes something, if the user agrees.
 * @param {string} name What the question calls it.
 * @param {string} route
 */
export function confirmAndDelete(name, route) {
  if (!confirm(`Delete ${name}?`)) return;
  change(async () => {
    await send({ method: "DELETE", path: route });
    return `Deleted ${name}.`;
  });
}

/**
 * Stores something, and opens it unless the user has moved on.
 * @param {() => Promise<string>} store Returns the name.
 * @param {() => unknown} [then] What to do once it is open.
 */
export function storeAndOpen(store, then) {
  const { visit } = state;
  return changes.start(async () => {
    const name = await store();
    if (state.visit !== visit) return;
    await open(name);
    if (state.name === name) then?.();
  });
}

/** @param {Network | Recogniser} item */
function summary(item) {
  if ("words" in item) {
    if (!item.channels) return counted(item.words.length, "spoken word");
    return `${counted(item.words.length, "word")} in ${counted(item.channels, "channel")} of ${item.input}`;
  }
  const codes = `${counted(item.count, "code")} of ${counted(item.length, item.kind === "binary" ? "bit" : "value")}`;
  return item.measure === "tanimoto" ? `${codes}, by Tanimoto` : codes;
}

/** @param {Network | Recogniser} item */
function link(item) {
  const properties = { href: address(state.half, item.name), ariaCurrent: item.name === state.name ? "true" : null };
  return html("li", {}, html("a", properties, html("strong", {}, item.name), html("small", {}, summary(item))));
}

function hasFailed() {
  return !state.items && !listing.busy;
}

/** @param {typeof halves[number]} half */
function draw(half) {
  const part = (/** @type {string} */ name) => byId(`${half}-${name}`, HTMLElement);
  const shown = half === state.half;
  const items = shown ? state.items : undefined;
  const item = items?.find(({ name }) => name === state.name);
  byId(half, HTMLElement).hidden = !shown || hasFailed();
  part("tab").ariaCurrent = shown ? "page" : null;
  part("list").replaceChildren(...(items ?? []).map(link));
  part("name").textContent = item?.name ?? "";
  part("summary").textContent = item ? summary(item) : "";
  part("open").hidden = !item;
  part("empty").hidden = !items || state.name !== "";
  part("missing").hidden = !items || state.name === "" || item !== undefined;
  part("missing").textContent = `There is no ${nouns[half]} called “${state.name}”. It may have been deleted.`;
  if (item && document.activeElement === document.body) part("name").focus({ preventScroll: true });
}

/**
 * Gives the form for a new network or recogniser its work.
 * @param {typeof halves[number]} half
 * @param {() => object} readSettings
 */
export function onCreate(half, readSettings) {
  const create = async () => {
    const name = textIn(`${half}-new-name`).normalize();
    const [route, settings] = [path(half, name), readSettings()];
    /** @type {Record<string, {name: string}[]>} */
    const taken = await json({ method: "GET", path: path(half), quiet: true });
    if (taken[half].some((item) => item.name === name)) {
      throw new Error(`There is already a ${nouns[half]} called “${name}”. Choose another name.`);
    }
    await send({ method: "PUT", path: route, json: settings });
    return name;
  };
  onControls({ [`${half}-form`]: () => storeAndOpen(create) });
}

/** @param {typeof halves[number]} half */
function offerForm(half) {
  const fold = byId(`${half}-new`, HTMLDetailsElement);
  fold.open = true;
  fold.querySelector("input")?.focus();
}

function remove() {
  if (!confirm(`Delete ${state.name} and everything in it?`)) return;
  const doomed = path(state.half, state.name);
  storeAndOpen(() => send({ method: "DELETE", path: doomed }).then(() => ""));
}

for (const half of halves) {
  derive(
    () => [state.items, state.name, hasFailed()],
    () => draw(half),
  );
  onControls({
    [`${half}-create`]: () => offerForm(half),
    [`${half}-delete`]: remove,
  });
}
derive(
  () => [state.readOnly],
  () => document.body.classList.toggle("read-only", state.readOnly),
);
derive(
  () => [hasFailed()],
  () => {
    byId("unloaded", HTMLElement).hidden = !hasFailed();
  },
);
onControls({ "unloaded-retry": route });
