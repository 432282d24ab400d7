// Calls to Engram's public API.

/** @import { Problem } from "../../api" */
import { contentType, showCommand } from "./curl.js";
import { askForKey, currentKey } from "./key.js";
import { Refusal } from "./refusal.js";

/**
 * @typedef {object} Call
 * @property {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @property {string} path Relative to the page, so that a proxy may serve Engram under a prefix.
 * @property {object} [json]
 * @property {string} [text]
 * @property {File} [file]
 * @property {boolean} [gzipped] Says that the file is compressed.
 * @property {(File | string)[]} [form] The parts of a multipart form.
 * @property {string} [accept]
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onProgress] Told how much of the file has gone.
 * @property {boolean} [quiet] Keeps the call out of the curl panel.
 */

/**
 * Tells whether a browser would take a name for a step along the path, however it is escaped.
 * @param {string} name
 */
export function isDots(name) {
  return name === "." || name === "..";
}

/**
 * Builds a path, escaping each name.
 * @param {...string} segments
 */
export function path(...segments) {
  if (segments.includes("")) throw new Error("A name needs more than spaces.");
  const dots = segments.find(isDots);
  if (dots) throw new Error(`“${dots}” cannot be used as a name here.`);
  return `v1/${segments.map(encodeURIComponent).join("/")}`;
}

/**
 * Builds a query, leaving out the parameters that are undefined.
 * @param {Record<string, string | number | boolean | undefined>} parameters
 */
export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * Makes a call, asking for the key if need be. It throws a Refusal, or says that the server is away.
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
  throw new Refusal(response.status, problem);
}

/**
 * Tells whether the key is the read key, by asking for a code that only the full key could fetch.
 * @param {AbortSignal} signal
 */
export async function isReadKey(signal) {
  if (!currentKey()) return false;
  const response = await transmit({ method: "GET", path: path("networks", "-", "codes", "-"), signal });
  return response.status === 403;
}

/**
 * Parses JSON, keeping the digits of a number that has more than JavaScript's own can hold.
 * @template T
 * @param {string} text
 * @returns {T}
 */
export function parseJSON(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keepDigits = (_, value, { source = "" } = {}) => {
    const rounded = typeof value === "number" && source.length > 15 && String(value) !== source;
    return rounded && JSON.rawJSON ? JSON.rawJSON(source) : value;
  };
  return JSON.parse(text, keepDigits);
}

/**
 * Makes a call that answers in JSON.
 * @template T
 * @param {Call} call
 * @returns {Promise<T>}
 */
export async function json(call) {
  const response = await send(call);
  return parseJSON(await response.text().catch(explainLoss));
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
  const next = () => reader?.read().catch(explainLoss);
  try {
    for (let chunk = await next(); chunk?.value; chunk = await next()) {
      const texts = (rest + chunk.value).split("\n");
      rest = texts.pop() ?? "";
      for (const text of texts) {
        call.signal?.throwIfAborted();
        yield parseLine(text);
      }
    }
  } finally {
    // A caller that leaves early must not keep the server at work. A stream that failed is closed already.
    reader?.cancel().catch(() => {});
  }
}

/**
 * Parses one object of a stream, and throws if it says that the stream failed.
 * @template T
 * @param {string} text
 * @returns {T}
 */
export function parseLine(text) {
  /** @type {T & {type: string, status: number, detail: string}} */
  const line = parseJSON(text);
  if (line.type === "error") throw new Refusal(line.status, line);
  return line;
}

const unreachable = "The server cannot be reached. Is it running?";

/**
 * Browsers report a lost connection as a TypeError, each in words of its own.
 * @param {unknown} error
 * @returns {never}
 */
export function explainLoss(error) {
  throw error instanceof TypeError ? new Error(unreachable) : error;
}

/** @param {Call} call */
function transmit(call) {
  const headers = new Headers();
  // The browser writes a form's type, which holds its boundary.
  if (!call.form) headers.set("Content-Type", contentType(call));
  if (currentKey()) headers.set("Authorization", `Bearer ${currentKey()}`);
  if (call.gzipped) headers.set("Content-Encoding", "gzip");
  if (call.accept) headers.set("Accept", call.accept);
  if (call.onProgress) return upload(call, headers);
  return fetch(call.path, { method: call.method, headers, body: bodyOf(call), signal: call.signal }).catch(explainLoss);
}

/** @param {Call} call */
function bodyOf({ form, file, text, json }) {
  if (!form) return file ?? text ?? JSON.stringify(json);
  const body = new FormData();
  for (const part of form) body.append("file", part);
  return body;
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
    request.onerror = () => reject(new Error(`The upload was cut off. ${unreachable}`));
    request.onabort = () => reject(call.signal?.reason);
    call.signal?.addEventListener("abort", () => request.abort());
    request.send(call.file);
  });
}
