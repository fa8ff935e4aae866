// @ts-check
// Opens the camera, draws the skeleton and lists the events. Change it as you like: a later export keeps your version.

import { DrawingUtils, FilesetResolver, HandLandmarker, PoseLandmarker } from "@mediapipe/tasks-vision";
import { Detector, Tracker } from "./kinecue.js";

const video = /** @type {HTMLVideoElement} */ (document.querySelector("video"));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const statusLine = /** @type {HTMLElement} */ (document.querySelector("#status"));
const list = /** @type {HTMLElement} */ (document.querySelector("#events"));
/** @type {Map<number, HTMLProgressElement>} By the id of an open event. */
const bars = new Map();

/** @param {import("./kinecue.js").ActionEvent} event */
function show({ type, id, label, count, body, partner }) {
  if (type === "end") {
    bars.get(id)?.replaceWith(partner ? `bodies ${body} and ${partner}` : `body ${body}`);
    bars.delete(id);
    return;
  }
  const [row, bar] = [document.createElement("li"), document.createElement("progress")];
  row.append(Object.assign(document.createElement("span"), { textContent: `${label} × ${count}` }), bar);
  list.prepend(row);
  list.children[20]?.remove();
  bars.set(id, bar);
}

async function run() {
  const detector = await Detector.load("model.onnx", {
    camera: true,
    onProgress: ({ id, value }) => bars.get(id)?.setAttribute("value", String(value)),
  });
  const camera = /** @type {NonNullable<typeof detector.camera>} */ (detector.camera);
  const people = Number(new URLSearchParams(location.search).get("people")) || camera.people;
  const files = await FilesetResolver.forVisionTasks(
    new URL("wasm", import.meta.resolve("@mediapipe/tasks-vision")).href,
  );
  const options = { baseOptions: { modelAssetPath: camera.model }, runningMode: /** @type {const} */ ("VIDEO") };
  const [landmarker, bones] =
    camera.kind === "hand"
      ? [
          await HandLandmarker.createFromOptions(files, { ...options, numHands: 2 * people }),
          HandLandmarker.HAND_CONNECTIONS,
        ]
      : [
          await PoseLandmarker.createFromOptions(files, { ...options, numPoses: people }),
          PoseLandmarker.POSE_CONNECTIONS,
        ];
  if (!navigator.mediaDevices) throw new Error("browsers give the camera only to pages on localhost or HTTPS.");
  statusLine.textContent = "Waiting for the camera.";
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user" } });
  statusLine.textContent = `Watching for: ${detector.classes.join(", ")}`;

  const tracker = new Tracker({ people });
  const drawing = new DrawingUtils(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
  for (let last = 0; ;) {
    const now = await new Promise((next) =>
      video.requestVideoFrameCallback((at, frame) => next(frame.captureTime ?? at)),
    );
    last = Math.max(now, last + 1); // MediaPipe needs its milliseconds to rise.
    const result = landmarker.detectForVideo(video, last);
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    for (const landmarks of result.landmarks) drawing.drawConnectors(landmarks, bones, { color: "#2dd4bf" });
    const time = last / 1000;
    for (const event of await detector.pushBodies(tracker.bodies(result, time, canvas), time)) show(event);
  }
}

run().catch((error) => {
  statusLine.textContent = `Stopped: ${error?.message ?? "a file of MediaPipe's could not be fetched."}`;
  if (video.srcObject instanceof MediaStream) for (const track of video.srcObject.getTracks()) track.stop();
  console.error(error);
});
