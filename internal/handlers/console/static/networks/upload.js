// Uploading files of codes, with a progress bar and a line for each.

/** @import { Stored } from "../../api" */
/** @import { Note } from "../lib/dom.js" */
import { json, path, query } from "../lib/api.js";
import { byId, counted, messageOf, note } from "../lib/dom.js";
import { numberIn } from "../lib/fields.js";
import { onFiles, typed } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { refresh } from "../lib/shelf.js";
import { Choice, derive, state } from "../lib/state.js";

/** @type {Job<{notes: Note[], sent: number} | undefined>} */
const uploads = new Job("Uploading…", () => [], { writes: true });
/** What the last upload did, until something else changes the codes. */
const report = new Choice(/** @type {Note[]} */ ([]), () => [state.revision]);

/** @param {File[]} files */
function upload(files) {
  const { visit } = state;
  const route = path("networks", state.name, "codes");
  const numbered = route + query({ first_id: numberIn("upload-first") });
  const replace = byId("upload-replace", HTMLInputElement);
  const replacing = replace.checked;
  if (replacing && !confirm(`Replace every code in ${state.name} with those in ${files[0].name}?`)) return;
  replace.checked = false;
  uploads.start(async (signal, show) => {
    /** @type {Note[]} */
    const notes = [];
    for (const file of files) {
      const onProgress = (/** @type {number} */ sent) => show({ notes: [...notes, { text: `${file.name}…` }], sent });
      onProgress(0);
      const method = replacing && file === files[0] ? "PUT" : "POST";
      const body = typed(file, "text/csv");
      const gzipped = /\.gz$/i.test(file.name);
      const target = body.type === "application/x-npy" ? numbered : route;
      try {
        /** @type {Stored} */
        const stored = await json({ method, path: target, file: body, gzipped, onProgress, signal });
        const replaced = stored.replaced.toLocaleString("en-GB");
        const rest = method === "PUT" ? ` ${counted(stored.deleted, "other")} deleted.` : "";
        notes.push({ text: `${file.name}: ${counted(stored.created, "code")} added, ${replaced} replaced.${rest}` });
      } catch (error) {
        const why = signal.aborted ? "Stopped. It is stored only if all of it had arrived." : messageOf(error);
        notes.push({ text: `${file.name}: ${why}`, warning: true });
      }
      if (signal.aborted) break;
    }
    show(undefined);
    const refreshed = refresh();
    if (state.visit === visit) report.value = notes;
    await refreshed;
  });
}

derive(
  () => [uploads.value, report.value],
  () => {
    const { notes = report.value, sent } = uploads.value ?? {};
    byId("upload-status", HTMLElement).replaceChildren(...notes.map(note));
    const bar = byId("upload-progress", HTMLProgressElement);
    bar.hidden = sent === undefined;
    bar.value = sent ?? 0;
  },
);

onFiles("upload", upload);
