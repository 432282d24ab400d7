// Uploading a file of codes, with a progress bar.

/** @import { Network, Stored } from "../../api" */
import { json, path } from "../lib/api.js";
import { byId, counted } from "../lib/dom.js";
import { typed } from "../lib/files.js";

const bar = byId("upload-progress", HTMLProgressElement);
const status = byId("upload-status", HTMLElement);

/**
 * @param {Network} network
 * @param {File} file
 */
export async function upload(network, file) {
  const onProgress = (/** @type {number} */ share) => {
    bar.value = share;
    status.textContent = share < 1 ? `Sending ${file.name}…` : `Storing ${file.name}…`;
  };
  onProgress(0);
  bar.hidden = false;
  try {
    /** @type {Stored} */
    const stored = await json({
      method: "POST",
      path: path("networks", network.name, "codes"),
      file: typed(file, "text/csv"),
      onProgress,
    });
    status.textContent = `${file.name}: ${counted(stored.created, "code")} added to ${network.name}, ${stored.replaced} replaced.`;
  } catch (error) {
    status.textContent = "";
    bar.hidden = true;
    throw error;
  }
}
