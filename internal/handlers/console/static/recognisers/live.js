// Listening live: the microphone goes to a WebSocket, and detections come back.

/** @import { Detection, StreamLine } from "../../api" */
/** @import { Microphone } from "./microphone.js" */
import { parseLine, path, query } from "../lib/api.js";
import { mount } from "../lib/controls.js";
import { showCommand } from "../lib/curl.js";
import { byId } from "../lib/dom.js";
import { contentsOf } from "../lib/fields.js";
import { Job } from "../lib/jobs.js";
import { currentKey } from "../lib/key.js";
import { derive, state } from "../lib/state.js";
import { onMicrophone } from "./microphone.js";
import { listeningControl, listeningParameters } from "./options.js";
import { showDetection } from "./result.js";

const detectionsShown = 50;
const backlogBytes = 1 << 20;

const form = byId("live-form", HTMLFormElement);
const options = mount("live-options", listeningControl());
/** @type {Job<Detection[]>} */
const live = new Job("Listening…", () => [state.revision, contentsOf(form)]);

/**
 * Streams until the microphone is stopped or the server ends it.
 * @param {Microphone} microphone
 * @param {AbortSignal} signal
 * @param {(latestFirst: Detection[]) => void} show
 * @returns {Promise<void>}
 */
function listen(microphone, signal, show) {
  const parameters = { encoding: "s16le", rate: microphone.rate, ...listeningParameters(options.read()) };
  const route = path("recognisers", state.name, "stream") + query(parameters);
  showCommand({ method: "PUT", path: route }, `arecord -q -t raw -f S16_LE -r ${microphone.rate}`);
  const socket = new WebSocket(new URL(route, document.baseURI).href.replace(/^http/, "ws"), subprotocols());
  signal.addEventListener("abort", () => socket.close());
  /** @type {Detection[]} */
  let heard = [];
  let failure = "The server refused the stream. The curl command below shows why.";
  socket.onopen = () => {
    failure = "The connection to the server was lost.";
    show(heard);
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
        if (line.type === "end") resolve();
        if (line.type !== "detection") return;
        heard = [line, ...heard].slice(0, detectionsShown);
        show(heard);
      } catch (error) {
        reject(error);
      }
    };
    socket.onclose = () => reject(new Error(failure));
  });
}

/** A browser's WebSocket cannot set a header, so the key goes as a subprotocol, in base64url. */
function subprotocols() {
  const key = btoa(currentKey()).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return key ? ["engram", `engram.key.${key}`] : ["engram"];
}

derive(
  () => [live.value, live.busy],
  () => {
    let status = "Spots taught words in the microphone's sound as you speak.";
    if (live.value) status = live.busy ? "Listening…" : `Stopped.${live.value.length > 0 ? "" : " Nothing matched."}`;
    byId("live-status", HTMLElement).textContent = status;
    byId("detections", HTMLElement).replaceChildren(...(live.value ?? []).map(showDetection));
  },
);

onMicrophone("live", live, () => listen);
