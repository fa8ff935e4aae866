// @ts-check
// Prompts that can be read and heard from across a room. The server keeps the time.

import { colourOf } from "../colours.js";
import { $, say } from "../dom.js";
import { on, state } from "../state.js";
import { clock, takeTitle } from "../ui/words.js";

/** @import { Recording } from "../types.js" */

const stage = $("record-stage");
const word = $("prompt-word");
/** @type {AudioContext | null} */
let audio = null;
/** @type {string | undefined} */
let lastPhase;

/** @param {number} pitch */
function beep(pitch) {
  if (audio?.state !== "running") return;
  const tone = new OscillatorNode(audio, { frequency: pitch });
  tone.connect(new GainNode(audio, { gain: 0.12 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.12);
}

/** As large as it can be while all of it shows, and with no word broken that need not be. */
function fitWord() {
  for (const wrap of ["normal", "anywhere"]) {
    word.style.overflowWrap = wrap;
    for (let size = word.clientHeight / 1.25; size > (wrap === "normal" ? 24 : 8); size *= 0.9) {
      word.style.fontSize = `${size}px`;
      if (word.scrollHeight <= word.clientHeight + 1 && word.scrollWidth <= word.clientWidth) return;
    }
  }
}

/** @param {Recording} recording */
function showPrompt({ phase, gesture, left = 0, length, done = 0, total }) {
  const [above, text] = {
    waiting: ["The countdown starts when you are seen", "Step into view"],
    countdown: [gesture ? `Get ready. First: ${gesture}` : "Get ready", String(Math.ceil(left) || 1)],
    rest: [gesture ? `Next: ${gesture}` : "", "Rest"],
    gesture: [`${done + 1} of ${total}`, gesture ?? ""],
    free: ["Walk, scratch, stretch: anything but your gestures", "Move freely"],
    open: ["", "Recording"],
  }[phase];
  $("prompt-above").textContent = above;
  $("prompt-bar").hidden = !length;
  $("prompt-bar", HTMLProgressElement).value = length ? left / length : 0;
  if (word.textContent === text) return;
  word.textContent = text;
  fitWord();
}

new ResizeObserver(fitWord).observe(word);
// After a reload, a browser may keep a page silent until it is touched.
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => audio?.resume());

on("recording", ({ recording }) => {
  const phase = recording?.phase;
  $("prompt").hidden = !recording;
  stage.classList.toggle("prompting", !!recording);
  stage.style.setProperty("--colour", phase === "gesture" ? colourOf(recording?.gesture) : "");
  const writing = recording && phase !== "waiting" && phase !== "countdown";
  say($("record-clock"), writing && `${takeTitle(recording.take)}  ${clock(recording.seconds)}`);
  if (recording) showPrompt(recording);
  const beeps = !!recording?.form.beep && !!recording.total;
  if (beeps) audio ??= new AudioContext();
  const muted = beeps && audio?.state !== "running" && !navigator.userActivation.hasBeenActive;
  say($("record-notes"), [...(recording?.notes ?? []), ...(muted ? ["Click anywhere to hear the beeps."] : [])].join("\n"));
  if (beeps && phase !== lastPhase && [phase, lastPhase].includes("gesture")) beep(phase === "gesture" ? 880 : 440);
  lastPhase = phase;
});

on("recorded", ({ recorded }) => recorded && state.view === "record" && requestAnimationFrame(() => $("recorded").scrollIntoView({ block: "nearest" })));
