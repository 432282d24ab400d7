// Calls to Engram's public API.

/** @import { Problem } from "../../api" */
import { showCommand } from "./curl.js";
import { askForKey, currentKey } from "./key.js";

/**
 * @typedef {object} Call
 * @property {"GET" | "POST" | "PUT" | "DELETE"} method
 * @property {string} path Relative to the page, so that a proxy may serve Engram under a prefix.
 * @property {object} [json]
 * @property {File} [file]
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onProgress] Told how much of the file has gone.
 * @property {boolean} [quiet] Keeps the call out of the curl panel.
 */

/**
 * Builds a path, escaping each name.
 * @param {...string} segments
 */
export function path(...segments) {
  return `v1/${segments.map(encodeURIComponent).join("/")}`;
}

/**
 * Makes a call, asking for the key if need be. A refusal is thrown with the server's own words.
 * @param {Call} call
 */
export async function send(call) {
  let response = await transmit(call);
  while (response.status === 401) {
    if (!(await askForKey(currentKey() ? "The server refused that key." : "This server needs a key."))) break;
    response = await transmit(call);
  }
  if (!call.quiet) showCommand(call);
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  /** @type {Problem} */
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

/**
 * Makes a call that answers in JSON.
 * @template T
 * @param {Call} call
 * @returns {Promise<T>}
 */
export async function json(call) {
  return (await send(call)).json();
}

/**
 * Makes a call that answers in NDJSON, and yields its lines as they arrive.
 * @template T
 * @param {Call} call
 * @returns {AsyncGenerator<T>}
 */
export async function* lines(call) {
  const reader = (await send(call)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const texts = (rest + chunk.value).split("\n");
    rest = texts.pop() ?? "";
    for (const text of texts) {
      call.signal?.throwIfAborted();
      yield parseLine(text);
    }
  }
}

/**
 * Parses one object of a stream, and throws if it says that the stream failed.
 * @template T
 * @param {string} text
 * @returns {T}
 */
export function parseLine(text) {
  const line = JSON.parse(text);
  if (line.type === "error") throw new Error(line.detail);
  return line;
}

/** @param {Call} call */
function transmit(call) {
  const headers = new Headers({ "Content-Type": call.file?.type ?? "application/json" });
  if (currentKey()) headers.set("Authorization", `Bearer ${currentKey()}`);
  if (call.onProgress) return upload(call, headers);
  const body = call.file ?? JSON.stringify(call.json);
  return fetch(call.path, { method: call.method, headers, body, signal: call.signal });
}

/**
 * Stands in for fetch, which cannot report an upload's progress.
 * @param {Call} call
 * @param {Headers} headers
 * @returns {Promise<Response>}
 */
function upload(call, headers) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(call.method, call.path);
    for (const [name, value] of headers) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => call.onProgress?.(event.loaded / event.total);
    request.onload = () => resolve(new Response(request.responseText, { status: request.status }));
    request.onerror = () => reject(new Error("The upload was cut off."));
    request.send(call.file);
  });
}
