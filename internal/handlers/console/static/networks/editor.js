// The chosen code, or a new one: its pattern, output and metadata.

/** @import { Code, Network } from "../../api" */
import { isDots, json, path, send } from "../lib/api.js";
import { changedFields, mergePatch } from "../lib/changes.js";
import { mount } from "../lib/controls.js";
import { byId } from "../lib/dom.js";
import { fill, textIn } from "../lib/fields.js";
import { onControls } from "../lib/jobs.js";
import { metadataControl } from "../lib/metadata.js";
import { change } from "../lib/shelf.js";
import { derive, network } from "../lib/state.js";
import { deleteMany } from "./bulk.js";
import { adding, chosenCode, fetchCode, findCodes } from "./codes.js";
import { lookUpStored } from "./lookup.js";
import { readPattern, spell, spellings } from "./pattern.js";

const idField = byId("code-id", HTMLInputElement);
const metadata = mount("code-metadata", metadataControl("Metadata"));
for (const id of ["code-pattern-spelling", "code-output-spelling"]) {
  byId(id, HTMLSelectElement).append(...spellings.map((name) => new Option(name)));
}

const editedCode = () => (adding.value ? undefined : chosenCode());

/**
 * Returns what the fields of a code's pattern and output hold before they are edited.
 * @param {Code} [code]
 * @returns {Record<string, string>}
 */
function fieldsOf(code) {
  const isBinary = network()?.kind === "binary";
  const pattern = spell(isBinary ? { hex: code?.hex ?? "" } : { values: code?.values ?? [] });
  const output = spell(code?.output ?? { values: [] });
  return {
    "code-pattern": pattern.text,
    "code-pattern-spelling": pattern.spelling,
    "code-output": output.text,
    "code-output-spelling": output.spelling,
  };
}

derive(
  () => [editedCode(), adding.value],
  () => {
    const code = editedCode();
    byId("code-form", HTMLElement).hidden = !code && !adding.value;
    for (const id of ["code-near", "code-delete"]) byId(id, HTMLElement).hidden = !code;
    byId("code-cancel", HTMLElement).hidden = !adding.value;
    idField.readOnly = code !== undefined;
    fill({ "code-id": code?.id, ...fieldsOf(code) });
    metadata.write(code?.metadata);
    if (adding.value) idField.focus();
  },
);

/** @param {"code-pattern" | "code-output"} id */
function typedIn(id) {
  return textIn(id) ? readPattern(textIn(id), textIn(`${id}-spelling`)) : undefined;
}

/**
 * @param {Network} target
 * @param {Omit<Code, "id"> & {id?: string}} code
 * @returns {Promise<{ids: string[]}>}
 */
function store(target, code) {
  return json({ method: "POST", path: path("networks", target.name, "codes"), json: { codes: [code] } });
}

/**
 * @param {Network} target
 * @param {AbortSignal} signal
 */
async function addCode(target, signal) {
  const id = textIn("code-id") || undefined;
  const code = { id, ...typedIn("code-pattern"), output: typedIn("code-output"), metadata: metadata.read() };
  if (id && (await fetchCode(target, id, signal))) {
    throw new Error(`There is already a code called “${id}”. Find it to edit it, or choose another id.`);
  }
  const { ids } = await store(target, code);
  if (network()?.name === target.name) findCodes(ids[0]);
  return `Saved ${ids[0]}.`;
}

/**
 * Saves what the user changed. The rest stays as it is on the server, which may not be as the page shows it.
 * @param {Network} target
 * @param {Code} shown
 * @param {AbortSignal} signal
 */
async function editCode(target, shown, signal) {
  const { id } = shown;
  const before = fieldsOf(shown);
  const isEdited = (/** @type {string} */ field) =>
    [field, `${field}-spelling`].some((id) => textIn(id) !== before[id]);
  if (!isEdited("code-pattern") && !isEdited("code-output") && !isDots(id)) {
    const patch = { metadata: mergePatch(shown.metadata, metadata.read()) };
    await send({ method: "PATCH", path: path("networks", target.name, "codes", id), json: patch });
    return `Saved ${id}.`;
  }
  // PATCH takes only metadata, so any other change is laid over a fresh copy of the code.
  const pattern = isEdited("code-pattern") && { hex: undefined, values: undefined, ...typedIn("code-pattern") };
  const output = isEdited("code-output") && { output: typedIn("code-output") };
  const changes = Object.fromEntries(changedFields(shown.metadata, metadata.read()));
  const fresh = await fetchCode(target, id, signal);
  if (!fresh) throw new Error(`The code “${id}” has been deleted elsewhere, so nothing was saved.`);
  await store(target, { ...fresh, ...pattern, ...output, metadata: { ...fresh.metadata, ...changes } });
  return `Saved ${id}.`;
}

/** @param {AbortSignal} signal */
async function saveCode(signal) {
  const [target, shown] = [network(), editedCode()];
  if (!target) return "";
  return shown ? editCode(target, shown, signal) : addCode(target, signal);
}

function deleteChosen() {
  const code = chosenCode();
  // The id goes in the body, since a browser cannot put one such as “..” in a path.
  if (code && confirm(`Delete the code ${code.id}?`)) deleteMany({ ids: [code.id] });
}

onControls({
  "codes-add": () => {
    adding.value = true;
  },
  "code-cancel": () => {
    adding.value = false;
  },
  "code-form": () => change(saveCode),
  "code-near": () => lookUpStored(chosenCode()?.id ?? ""),
  "code-delete": deleteChosen,
});
