// Listening live: sound or events go to a WebSocket, and detections come back.

/** @import { Report, StreamLine } from "../../api" */
/** @import { Raw } from "./clips.js" */
/** @import { Microphone } from "./microphone.js" */
/** @import { Toggle, Work } from "./toggle.js" */
import { parseLine, path, query } from "../lib/api.js";
import { group, mount, numberControl } from "../lib/controls.js";
import { showCommand } from "../lib/curl.js";
import { byId } from "../lib/dom.js";
import { Job } from "../lib/jobs.js";
import { currentKey } from "../lib/key.js";
import { derive, recogniser, state } from "../lib/state.js";
import { feedEvents } from "./feed.js";
import { onMicrophone } from "./microphone.js";
import { listeningControls, listeningParameters } from "./options.js";
import { showReport } from "./result.js";
import { onToggle } from "./toggle.js";

/**
 * @typedef {object} Source
 * @property {Toggle} toggle
 * @property {Raw} [raw]
 * @property {string} command What would give the same input to curl.
 * @property {(socket: WebSocket) => void} connect Starts sending.
 */

const detectionsShown = 50;
const backlogBytes = 1 << 20;

const form = byId("live-form", HTMLFormElement);
const mute = byId("live-mute", HTMLInputElement);
const pause = { min: "0.01", max: "30", step: "any", placeholder: "seconds" };
const options = mount(
  "live-options",
  group({ ...listeningControls(), flush_after: numberControl("Decide when input pauses for", pause) }),
);
/**
 * It goes on while words are taught or deleted, since the server applies those changes to an open stream.
 * @type {Job<Report[]>}
 */
const live = new Job("Listening…");

/**
 * Streams until the source is stopped or the server ends it.
 * @type {Work<Source, Report[]>}
 */
function listen({ toggle, raw, command, connect }, signal, show) {
  const route = path("recognisers", state.name, "stream") + query({ ...raw, ...listeningParameters(options.read()) });
  showCommand({ method: "PUT", path: route }, command);
  const socket = new WebSocket(new URL(route, document.baseURI).href.replace(/^http/, "ws"), subprotocols());
  signal.addEventListener("abort", () => socket.close());
  /** @type {Report[]} */
  let latestFirst = [];
  let failure = "The server refused the stream. The curl command below shows why.";
  socket.onopen = () => {
    failure = "The connection to the server was lost.";
    show(latestFirst);
    connect(socket);
    toggle.stopped.then(() => {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "end" }));
    });
  };
  return new Promise((resolve, reject) => {
    socket.onmessage = (/** @type {MessageEvent<string>} */ message) => {
      try {
        /** @type {StreamLine} */
        const line = parseLine(message.data);
        if (line.type !== "end") {
          latestFirst = [line, ...latestFirst].slice(0, detectionsShown);
          show(latestFirst);
        } else if (line.reason === "shutdown") {
          reject(new Error("The server is shutting down. Listen again when it is back."));
        } else {
          resolve();
        }
      } catch (error) {
        reject(error);
      }
    };
    socket.onclose = () => reject(new Error(failure));
  });
}

/** @type {Work<Microphone, Report[]>} */
async function listenToSound(microphone, signal, show) {
  const { toggle, rate } = microphone;
  let isBehind = false;
  const connect = (/** @type {WebSocket} */ socket) => {
    mute.checked = false;
    microphone.onBlock = (block) => {
      isBehind = socket.bufferedAmount > backlogBytes;
      if (isBehind) toggle.stop();
      else if (!mute.checked) socket.send(block);
    };
  };
  const command = `arecord -q -t raw -f S16_LE -r ${rate}`;
  await listen({ toggle, raw: { encoding: "s16le", rate }, command, connect }, signal, show);
  if (isBehind) throw new Error("Listening stopped, because the sound could not be sent as fast as it came.");
}

/** @type {Work<Toggle, Report[]>} */
function listenToEvents(toggle, signal, show) {
  const connect = (/** @type {WebSocket} */ socket) =>
    feedEvents((text) => socket.send(text), toggle.stopped, options.read()?.flush_after);
  return listen({ toggle, command: "tail -f events.ndjson", connect }, signal, show);
}

/** A browser's WebSocket cannot set a header, so the key goes as a subprotocol, in base64url. */
function subprotocols() {
  const key = btoa(currentKey()).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return key ? ["engram", `engram.key.${key}`] : ["engram"];
}

derive(
  () => [live.value, live.busy, recogniser()?.input],
  () => {
    const isAudio = recogniser()?.input === "audio";
    let status = isAudio ? "Spots taught words as you speak." : "Spots taught words in events as they come.";
    if (live.value) status = live.busy ? "Listening…" : `Stopped.${live.value.length > 0 ? "" : " Nothing matched."}`;
    byId("live-status", HTMLElement).textContent = status;
    // A microphone never pauses by itself.
    byId("live-muting", HTMLElement).hidden = !(isAudio && live.busy && options.read()?.flush_after);
    byId("detections", HTMLElement).replaceChildren(...(live.value ?? []).map(showReport));
  },
);

const restarts = [
  onMicrophone("live", live, () => (form.reportValidity() ? listenToSound : undefined)),
  onToggle("live-events", live, () => (form.reportValidity() ? listenToEvents : undefined)),
];
// A stream's options are fixed when it opens.
form.onchange = () => {
  for (const restart of restarts) restart();
};
