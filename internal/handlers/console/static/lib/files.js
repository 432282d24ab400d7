// Taking files from the user.

import { act } from "./action.js";
import { byId, messageOf } from "./dom.js";

/**
 * Hands on the files that are chosen with an input or dropped on its label.
 * @param {string} id
 * @param {(files: File[]) => Promise<void>} take
 */
export function onFiles(id, take) {
  const input = byId(id, HTMLInputElement);
  const zone = input.labels?.[0] ?? input;
  const takeAll = (/** @type {File[]} */ files) => files.length > 0 && act(() => take(files));
  input.onchange = () => {
    takeAll([...(input.files ?? [])]);
    input.value = ""; // so that the same file can be chosen again
  };
  zone.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    takeAll([...(event.dataTransfer?.files ?? [])]);
  };
}

/**
 * Tries every file in turn, and then throws an error that names those that failed.
 * @param {File[]} files
 * @param {(file: File) => Promise<void>} take
 */
export async function forEachFile(files, take) {
  /** @type {string[]} */
  const failures = [];
  for (const file of files) await take(file).catch((error) => failures.push(`${file.name}: ${messageOf(error)}`));
  if (failures.length > 0) throw new Error(failures.join("; "));
}

/**
 * Gives a file the media type that the API expects. Browsers guess types
 * badly: to one on Windows, a CSV file is an Excel workbook.
 * @param {File} file
 * @param {string} otherwise The type of anything but JSON and NDJSON.
 */
export function typed(file, otherwise) {
  let type = otherwise;
  if (/\.json$/i.test(file.name)) type = "application/json";
  if (/\.(ndjson|jsonl)$/i.test(file.name)) type = "application/x-ndjson";
  return new File([file], file.name, { type });
}
