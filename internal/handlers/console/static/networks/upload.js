// Uploading files of codes, with a progress bar and a line for each.

/** @import { Stored } from "../../api" */
import { json, path } from "../lib/api.js";
import { byId, counted, messageOf, note } from "../lib/dom.js";
import { onFiles, typed } from "../lib/files.js";
import { Job } from "../lib/jobs.js";
import { refresh } from "../lib/shelf.js";
import { derive, state } from "../lib/state.js";

/** @typedef {{text: string, warning?: boolean}} Note */

/** @type {Job<{notes: Note[], sent?: number}>} */
const uploads = new Job("Uploading…", () => [], { writes: true });

/** @param {File[]} files */
function upload(files) {
  const route = path("networks", state.name, "codes");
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
      try {
        /** @type {Stored} */
        const stored = await json({ method, path: route, file: typed(file, "text/csv"), onProgress, signal });
        const replaced = stored.replaced.toLocaleString("en-GB");
        const rest = method === "PUT" ? " All others were deleted." : "";
        notes.push({ text: `${file.name}: ${counted(stored.created, "code")} added, ${replaced} replaced.${rest}` });
      } catch (error) {
        const why = signal.aborted ? "Stopped. It is stored only if all of it had arrived." : messageOf(error);
        notes.push({ text: `${file.name}: ${why}`, warning: true });
      }
      if (signal.aborted) break;
    }
    show({ notes });
    await refresh();
  });
}

derive(
  () => [uploads.value],
  () => {
    const { notes = [], sent } = uploads.value ?? {};
    byId("upload-status", HTMLElement).replaceChildren(...notes.map(note));
    const bar = byId("upload-progress", HTMLProgressElement);
    bar.hidden = sent === undefined;
    bar.value = sent ?? 0;
  },
);

onFiles("upload", upload);
