// The panel that shows the last action as curl commands.

/** @import { Call } from "./api.js" */
import { byId } from "./dom.js";
import { currentKey } from "./key.js";

const commands = byId("curl", HTMLElement);
const copy = byId("curl-copy", HTMLButtonElement);
const longestArgument = 10_000;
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
  const body = call.text ?? JSON.stringify(call.json);
  const texts = [body, ...(call.form ?? [])].filter((part) => typeof part === "string");
  // The system limits the length of a program's arguments, but not of those of printf, which is part of the shell.
  const piped = texts.toSorted((a, b) => b.length - a.length).find((text) => text.length > longestArgument);
  const words = piped ? [`printf %s ${quote(piped)} |`] : [];
  words.push(source ? `${source} | curl -N --no-progress-meter -T .` : `curl -X ${call.method}`);
  words.push(quote(new URL(call.path, document.baseURI).href));
  if (currentKey()) words.push('-H "Authorization: Bearer $ENGRAM_API_KEY"');
  if (call.accept) words.push("-H", quote(`Accept: ${call.accept}`));
  if (call.gzipped) words.push("-H", quote("Content-Encoding: gzip"));
  if (body !== undefined || call.file) words.push("-H", quote(`Content-Type: ${contentType(call)}`));
  if (body !== undefined) words.push(piped ? "--data-binary @-" : `--data-raw ${quote(body)}`);
  if (call.file) words.push("--data-binary", quote(`@./${call.file.name}`));
  const parts = call.form ?? [];
  words.push(...parts.map((part, i) => (i === parts.indexOf(piped ?? "") ? "-F 'file=<-'" : formOption(part))));
  if (!appending) commands.replaceChildren();
  commands.append(`${words.join(" ")}\n`);
  appending = true;
  copy.disabled = false;
}

/** @param {Call} call */
export function contentType({ file, text }) {
  return file?.type ?? (text === undefined ? "application/json" : "text/plain");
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
