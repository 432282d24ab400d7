// Uploading files of codes, with a progress bar and a line for each.

/** @import { Stored } from "../../api" */
/** @import { Call } from "../lib/api.js" */
/** @import { Note } from "../lib/dom.js" */
import { json, path, query } from "../lib/api.js";
import { byId, counted, figure, messageOf, note } from "../lib/dom.js";
import { fill, numberIn } from "../lib/fields.js";
import { onFiles, tableBody } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { Refusal } from "../lib/refusal.js";
import { report } from "../lib/shelf.js";
import { Choice, derive, state } from "../lib/state.js";

/** @type {Job<{notes: Note[], sent: number} | undefined>} */
const uploads = new Job("Uploading…", () => [], { writes: true });
/** What the last upload did, until something else changes the codes. */
const lastNotes = new Choice(/** @type {Note[]} */ ([]), () => [state.revision]);

/**
 * Stores a file. If its ids are its rows' numbers and no first number is given, it goes after any codes in its way.
 * @param {Call} call
 * @param {number} [first]
 * @returns {Promise<Stored & {first?: number}>}
 */
async function store(call, first) {
  try {
    /** @type {Stored} */
    const stored = await json({ ...call, path: call.path + query({ first_id: first }) });
    return { ...stored, first };
  } catch (error) {
    if (first !== undefined || !(error instanceof Refusal) || error.nextFirstId === undefined) throw error;
    return store(call, error.nextFirstId);
  }
}

/** @param {Stored & {first?: number}} stored */
function describeStored({ created, replaced, deleted, first }) {
  const sentences = [`${counted(created, "code")} added, ${figure(replaced)} replaced.`];
  if (deleted > 0) sentences.push(`${counted(deleted, "other")} deleted.`);
  if (first !== undefined) sentences.push(`Its rows are numbered on from ${first}.`);
  return sentences.join(" ");
}

/** @param {File[]} files */
function upload(files) {
  const route = path("networks", state.name, "codes");
  const replace = byId("upload-replace", HTMLInputElement);
  const replacing = replace.checked;
  if (replacing && !confirm(`Replace every code in ${state.name} with those in ${files[0].name}?`)) return;
  let first = numberIn("upload-first");
  // Left set, either would make the next file replace this one's codes.
  replace.checked = false;
  fill({ "upload-first": undefined });
  uploads.start(async (signal, show) => {
    /** @type {Note[]} */
    const notes = [];
    for (const file of files) {
      const onProgress = (/** @type {number} */ sent) => show({ notes: [...notes, { text: `${file.name}…` }], sent });
      onProgress(0);
      const method = replacing && file === files[0] ? "PUT" : "POST";
      /** @type {Call} */
      const call = { method, path: route, ...tableBody(file), onProgress, signal };
      try {
        const isArray = call.file?.type === "application/x-npy";
        const stored = await store(call, isArray ? first : undefined);
        if (isArray && first !== undefined) first += stored.created + stored.replaced;
        notes.push({ text: `${file.name}: ${describeStored(stored)}` });
      } catch (error) {
        const why = signal.aborted ? "Stopped. It is stored only if all of it had arrived." : messageOf(error);
        notes.push({ text: `${file.name}: ${why}`, warning: true });
      }
      if (signal.aborted) break;
    }
    const inView = show(undefined);
    await report(notes, inView ? lastNotes : undefined);
  });
}

derive(
  () => [uploads.value, lastNotes.value],
  () => {
    const { notes = lastNotes.value, sent } = uploads.value ?? {};
    byId("upload-status", HTMLElement).replaceChildren(...notes.map(note));
    const bar = byId("upload-progress", HTMLProgressElement);
    bar.hidden = sent === undefined;
    bar.value = sent ?? 0;
  },
);

onFiles("upload", upload);
