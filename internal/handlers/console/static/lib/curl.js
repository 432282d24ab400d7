// The panel that shows the last action as curl commands.

/** @import { Call } from "./api.js" */
import { byId } from "./dom.js";
import { currentKey } from "./key.js";

const commands = byId("curl", HTMLElement);
const copy = byId("curl-copy", HTMLButtonElement);
let appending = false;

copy.onclick = () => {
  getSelection()?.selectAllChildren(commands);
  // Over plain HTTP there is no clipboard, and the selection is left for the user to copy.
  navigator.clipboard?.writeText(commands.textContent);
};

/** Makes the next command replace those shown. */
export function startCommands() {
  appending = false;
}

/**
 * Shows a call as a command for a POSIX shell. It names the key's variable, never the key.
 * @param {Call} call
 * @param {string} [source] A command whose output is streamed as the body.
 */
export function showCommand(call, source) {
  const words = source ? [source, "| curl -N --no-progress-meter -T ."] : [`curl -X ${call.method}`];
  words.push(quote(new URL(call.path, document.baseURI).href));
  if (currentKey()) words.push('-H "Authorization: Bearer $ENGRAM_API_KEY"');
  if (call.accept) words.push("-H", quote(`Accept: ${call.accept}`));
  if (call.gzipped) words.push("-H", quote("Content-Encoding: gzip"));
  if (call.json) words.push("-H", quote("Content-Type: application/json"), "-d", quote(JSON.stringify(call.json)));
  if (call.file) {
    words.push("-H", quote(`Content-Type: ${call.file.type}`), "--data-binary", quote(`@./${call.file.name}`));
  }
  words.push(...(call.form ?? []).map(formOption));
  if (!appending) commands.replaceChildren();
  commands.append(`${words.join(" ")}\n`);
  appending = true;
  copy.disabled = false;
}

/** @param {File | string} part */
function formOption(part) {
  if (typeof part === "string") return `--form-string ${quote(`file=${part}`)}`;
  // Outside its own double quotes, curl would end the name at a comma or a semicolon.
  return `-F ${quote(`file=@"./${part.name.replace(/["\\]/g, "\\$&")}"`)}`;
}

/** @param {string} text */
function quote(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
