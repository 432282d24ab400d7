// The API key: asked for when the server wants one, and kept for this tab only.

import { byId } from "./dom.js";

const storageName = "engram-key";
const dialog = byId("key-dialog", HTMLDialogElement);
const input = byId("key", HTMLInputElement);

/** @type {Promise<boolean> | undefined} */
let asking;

byId("key-cancel", HTMLButtonElement).onclick = () => dialog.close();

export function currentKey() {
  return sessionStorage.getItem(storageName) ?? "";
}

/**
 * Asks for a key, and tells whether one was given. Calls that overlap share one dialogue.
 * @param {string} reason
 */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    byId("key-reason", HTMLElement).textContent = reason;
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) sessionStorage.setItem(storageName, input.value.trim());
      input.value = "";
      asking = undefined;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
