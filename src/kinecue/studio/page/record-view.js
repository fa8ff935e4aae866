// Recording: the form, and prompts that can be read from across a room. The server keeps the time.

import { post } from "./api.js";
import { colourOf } from "./colours.js";
import { $, clock, plural, say, takeTitle } from "./dom.js";
import { showPerformers } from "./performer.js";
import { labelLink } from "./take-list.js";
import { gestureCounts, on, refreshProject } from "./state.js";

const FREE_SECONDS = 15;
const form = $("record-form");
const fields = form.elements;
let audio = null;
let lastPhase = null;
let typed = false;

function plan() {
  const gestures = [...new Set(fields.gestures.value.split(/[,;]/).map((name) => name.trim()))].filter(Boolean);
  const numbers = ["countdown", "repeats", "seconds", "rest"].map((name) => [name, +fields[name].value]);
  return { gestures, free: fields.free.checked ? FREE_SECONDS : 0, ...Object.fromEntries(numbers) };
}

function beep(pitch) {
  if (!audio || !fields.beep.checked) return;
  const tone = new OscillatorNode(audio, { frequency: pitch });
  tone.connect(new GainNode(audio, { gain: 0.12 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.12);
}

function showPrompt({ phase, gesture, left, length, done, total }) {
  const next = gesture ? `Next: ${gesture}` : "";
  const [above, word] = {
    waiting: ["The countdown starts when you are seen", "Step into view"],
    countdown: ["Get ready", Math.ceil(left) || 1],
    rest: [next, "Rest"],
    gesture: [`${done + 1} of ${total}`, gesture],
    free: ["Walk, scratch, stretch: anything but your gestures", "Move freely"],
    open: ["", "Recording"],
  }[phase];
  $("prompt-above").textContent = above;
  $("prompt-word").textContent = word;
  $("prompt-bar").hidden = !length;
  $("prompt-bar").value = length ? left / length : 0;
}

showPerformers($("record-skeleton"), false);
fields.gestures.oninput = () => (typed = true);
$("record-stop").onclick = () => post("record/stop");

form.onsubmit = (event) => {
  event.preventDefault();
  audio ??= new AudioContext();
  post("record", plan());
};

on("project source", ({ project, source, recording }) => {
  $("demo-gestures").textContent = new Intl.ListFormat("en-GB").format(project.demo_gestures);
  if (typed || recording) return;
  // A gesture that is performed without a label is taught as background, so later takes prompt for the same ones.
  const known = [...gestureCounts().keys()].filter((name) => source.kind !== "demo" || project.demo_gestures.includes(name));
  fields.gestures.value = (known.length || source.kind !== "demo" ? known : ["wave", "jump"]).join(", ");
});

on("recording", ({ recording }) => {
  const phase = recording?.phase;
  $("prompt").hidden = $("record-stop").hidden = !recording;
  $("record-start").hidden = $("record-fields").disabled = !!recording;
  $("record-stage").classList.toggle("prompting", !!recording);
  $("record-stage").style.setProperty("--colour", phase === "gesture" ? colourOf(recording.gesture) : "");
  const writing = recording && phase !== "waiting" && phase !== "countdown";
  say($("record-clock"), writing && `${takeTitle(recording.take)}  ${clock(recording.seconds)}`);
  if (recording) showPrompt(recording);
  if (phase !== lastPhase && [phase, lastPhase].includes("gesture")) beep(phase === "gesture" ? 880 : 440);
  lastPhase = phase;
});

on("recorded", ({ recorded }) => {
  $("recorded").hidden = !recorded;
  if (!recorded) return;
  const { take, labels, problem } = recorded;
  const saved = take && `Saved ${take}${labels ? ` with ${plural(labels, "label")}` : ""}.`;
  $("recorded-text").textContent = saved ?? "Nothing was recorded.";
  say($("recorded-problem"), problem);
  say($("recorded-check"), take && (labels ? "Check its labels" : "Label it"));
  if (take) $("recorded-check").href = labelLink(take);
  refreshProject();
});
