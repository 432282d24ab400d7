// The chosen code, or a new one: its pattern, output and metadata.

import { json, path } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { byId } from "../lib/dom.js";
import { fill, textIn } from "../lib/fields.js";
import { onControls } from "../lib/jobs.js";
import { metadataControl } from "../lib/metadata.js";
import { change } from "../lib/shelf.js";
import { derive, network } from "../lib/state.js";
import { deleteMany } from "./bulk.js";
import { adding, chosenCode, findCodes, hasCode } from "./codes.js";
import { lookUpStored } from "./lookup.js";
import { spell } from "./pattern.js";
import { guessSpelling, readPattern, spellings } from "./reading.js";

const idField = byId("code-id", HTMLInputElement);
const metadata = mount("code-metadata", metadataControl("Metadata"));
byId("code-output-spelling", HTMLSelectElement).append(...spellings.map((name) => new Option(name)));

const editedCode = () => (adding.value ? undefined : chosenCode());

derive(
  () => [editedCode(), adding.value],
  () => {
    const code = editedCode();
    const output = spell(code?.output ?? { values: [] });
    byId("code-form", HTMLElement).hidden = !code && !adding.value;
    for (const id of ["code-near", "code-delete"]) byId(id, HTMLElement).hidden = !code;
    byId("code-cancel", HTMLElement).hidden = !adding.value;
    idField.readOnly = code !== undefined;
    fill({
      "code-id": code?.id,
      "code-pattern": code?.hex ?? (code && spell(code).text),
      "code-output": output.text,
      "code-output-spelling": output.spelling,
    });
    metadata.write(code?.metadata);
    if (adding.value) idField.focus();
  },
);

/** @param {AbortSignal} signal */
async function saveCode(signal) {
  const target = network();
  if (!target) return "";
  const old = editedCode();
  const text = textIn("code-pattern");
  const pattern = readPattern(text, guessSpelling(text, target.length));
  const id = old?.id ?? (textIn("code-id") || undefined);
  const output = textIn("code-output") ? readPattern(textIn("code-output"), textIn("code-output-spelling")) : undefined;
  const codes = [{ id, ...pattern, output, metadata: metadata.read() }];
  if (!old && id && (await hasCode(target, id, signal))) {
    throw new Error(`There is already a code called “${id}”. Find it to edit it, or choose another id.`);
  }
  /** @type {{ids: string[]}} */
  const { ids } = await json({ method: "POST", path: path("networks", target.name, "codes"), json: { codes } });
  if (!old && network()?.name === target.name) findCodes(ids[0]);
  return `Saved ${ids[0]}.`;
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
