// Taking files from the user.

import { byId, html } from "./dom.js";
import { act } from "./jobs.js";

/** The server tells a recording's format from its bytes. */
export const anyAudio = "application/octet-stream";

/**
 * Hands on the files that are chosen with an input or dropped on its label.
 * @param {string} id
 * @param {(files: File[]) => void} take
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
 * Returns a fetched example as a file that can be sent again.
 * @param {Response} response
 */
export async function fileOf(response) {
  return new File([await response.blob()], "example", { type: response.headers.get("Content-Type") ?? anyAudio });
}

/**
 * Has the browser save a file.
 * @param {Blob} contents
 * @param {string} name
 */
export function save(contents, name) {
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Gives a file the media type that the API expects. Browsers guess types
 * badly: to one on Windows, a CSV file is an Excel workbook.
 * @param {File} file
 * @param {string} otherwise The type of anything but JSON, NDJSON and numpy's arrays.
 */
export function typed(file, otherwise) {
  let type = otherwise;
  if (/\.json$/i.test(file.name)) type = "application/json";
  if (/\.(ndjson|jsonl)$/i.test(file.name)) type = "application/x-ndjson";
  if (/\.npy$/i.test(file.name)) type = "application/x-npy";
  return new File([file], file.name, { type });
}
