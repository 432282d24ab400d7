// Listening live: the microphone goes to a WebSocket, and detections come back.

/** @import { Detection, StreamLine } from "../../api" */
/** @import { Microphone } from "./microphone.js" */
import { parseLine, path } from "../lib/api.js";
import { showCommand } from "../lib/curl.js";
import { byId, html } from "../lib/dom.js";
import { currentKey } from "../lib/key.js";

const status = byId("live-status", HTMLElement);
const list = byId("detections", HTMLElement);
const detectionsShown = 50;
const backlogBytes = 1 << 20;

export function clearLive() {
  status.textContent = "Spots taught words in the microphone's sound as you speak.";
  list.replaceChildren();
}

/**
 * Streams until the microphone is stopped or the server ends it.
 * @param {string} recogniser
 * @param {Microphone} microphone
 * @returns {Promise<void>}
 */
export function listen(recogniser, microphone) {
  const route = `${path("recognisers", recogniser, "stream")}?encoding=s16le&rate=${microphone.rate}`;
  showCommand({ method: "PUT", path: route }, `arecord -q -t raw -f S16_LE -r ${microphone.rate}`);
  clearLive();
  const socket = new WebSocket(new URL(route, document.baseURI).href.replace(/^http/, "ws"), subprotocols());
  let failure = "The server refused the stream. The curl command below shows why.";
  socket.onopen = () => {
    failure = "The connection to the server was lost.";
    status.textContent = "Listening…";
    microphone.onBlock = (block) => (socket.bufferedAmount < backlogBytes ? socket.send(block) : microphone.stop());
    microphone.stopped.then(() => {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "end" }));
    });
  };
  return new Promise((resolve, reject) => {
    socket.onmessage = (/** @type {MessageEvent<string>} */ message) => {
      try {
        /** @type {StreamLine} */
        const line = parseLine(message.data);
        if (line.type === "detection") show(line);
        if (line.type === "end") resolve();
      } catch (error) {
        reject(error);
      }
    };
    socket.onclose = () => {
      status.textContent = "Stopped.";
      reject(new Error(failure));
    };
  });
}

/** A browser's WebSocket cannot set a header, so the key goes as a subprotocol, in base64url. */
function subprotocols() {
  const key = btoa(currentKey()).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return key ? ["engram", `engram.key.${key}`] : ["engram"];
}

/** @param {Detection} detection */
function show({ word, score, start, end }) {
  const detail = `score ${score.toFixed(2)}, from ${start.toFixed(2)} to ${end.toFixed(2)} s`;
  list.prepend(html("li", {}, html("strong", {}, word), html("span", { className: "hint" }, detail)));
  list.children[detectionsShown]?.remove();
}
