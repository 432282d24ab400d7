// Taking files from the user.

import { byId, html } from "./dom.js";
import { act } from "./jobs.js";

/**
 * Hands on the files that are chosen with an input or dropped on its label.
 * @param {string} id
 * @param {(files: File[]) => void} take
 */
export function onFiles(id, take) {
  const input = byId(id, HTMLInputElement);
  const zone = input.labels?.[0] ?? input;
  const takeAll = (/** @type {File[]} */ files) => {
    if (files.length === 0) return;
    act(() => {
      if (files.length > 1 && !input.multiple) throw new Error("Drop one file at a time here.");
      take(files);
    });
  };
  input.onchange = (event) => {
    // A file is not a setting of the form round it.
    event.stopPropagation();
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

// A file that misses its place would be opened in place of the page.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (event instanceof DragEvent && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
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
  const name = file.name.replace(/\.gz$/i, "");
  let type = otherwise;
  if (/\.json$/i.test(name)) type = "application/json";
  if (/\.(ndjson|jsonl)$/i.test(name)) type = "application/x-ndjson";
  if (/\.npy$/i.test(name)) type = "application/x-npy";
  return new File([file], file.name, { type });
}

/**
 * Makes a file of codes or probes the body of a call.
 * @param {File} file
 */
export function tableBody(file) {
  return { file: typed(file, "text/csv"), gzipped: /\.gz$/i.test(file.name) };
}
