// The label view: opens a take, and keeps the player, the timeline and their controls in step.

import { colourOf } from "./colours.js";
import { $, clock, el, say, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { listenToKeys } from "./label-keys.js";
import { Player } from "./player.js";
import { gestureCounts, on, state, update } from "./state.js";
import { listenToPointer } from "./timeline-pointer.js";
import { Timeline } from "./timeline.js";

const LOOK_AGAIN_MS = 2000;
const player = new Player($("label-skeleton"));
const timeline = new Timeline($("timeline"));
const inspector = $("inspector").elements;
/** Gestures that were named here, and may have no label yet. */
const named = new Set();
let editor = null;
let gesture = null;
let shownChips = "";
let shownQuery = null;
let shownVersion;

function gestures() {
  const here = editor ? [...editor.labels, ...editor.suggestions].map((label) => label.label) : [];
  // A gesture keeps its key for as long as the page is open.
  for (const name of [...gestureCounts().keys(), ...here]) named.add(name);
  return [...named];
}

function choose(name) {
  if (!name) return;
  gesture = name;
  editor.edit({ label: name });
  render();
}

/** A typed name, spelled as the project spells it. Null if it cannot name a gesture. */
function spelled(text) {
  const name = text.trim().replace(/\s+/g, " ");
  if (name.toLowerCase() !== "background") return gestures().find((old) => old.toLowerCase() === name.toLowerCase()) ?? name;
  toast("Background needs no label: it is whatever time has none.");
  return null;
}

async function open(name) {
  editor = null;
  timeline.open(null);
  player.close();
  update({ take: name });
  say($("label-signal"), name ? "Opening." : "There is no take yet. Record one first.");
  render();
  try {
    if (!name || !(await player.open(name))) return;
  } catch (error) {
    if (name === state.take) say($("label-signal"), error.message);
    return;
  }
  say($("label-signal"), "");
  editor = new Editor(player, render);
  $("body").replaceChildren(...player.outline.bodies.map((body) => el("option", { value: body }, `Body ${body}`)));
  timeline.open(editor);
  editor.file.sync();
  goToAskedTime();
  render();
}

function goToAskedTime() {
  if (!editor || state.query === shownQuery) return;
  shownQuery = state.query;
  if (state.query.has("at")) player.seek(+state.query.get("at") || 0);
}

function renderChips() {
  const names = state.project ? gestures() : [];
  gesture ??= names[0] ?? null;
  if (editor) editor.gesture = gesture;
  if (shownChips === (shownChips = JSON.stringify([gesture, names]))) return;
  const chip = (name, i) =>
    el(
      "button",
      { colour: colourOf(name), ariaPressed: String(name === gesture), onclick: () => choose(name) },
      el("span", { className: "name" }, name),
      i < 9 && el("small", {}, String(i + 1)),
    );
  $("gestures").replaceChildren(...names.map(chip));
}

function renderInspector() {
  const selected = editor?.selected;
  $("inspector").hidden = !selected;
  if (!selected) return;
  const suggested = !!selected.offer;
  $("inspector-title").textContent = suggested ? "Suggestion" : "Label";
  $("inspector-accept").hidden = !suggested;
  for (const name of ["label", "start", "end"]) {
    if (inspector[name] !== document.activeElement) inspector[name].value = selected[name];
  }
}

function render() {
  const file = editor?.file;
  const suggestions = editor?.suggestions.length;
  $("bench").disabled = !editor;
  $("body").hidden = !editor?.body;
  $("undo").disabled = !file?.canUndo;
  $("redo").disabled = !file?.canRedo;
  say($("accept-all"), suggestions && `Accept all (${suggestions})`);
  $("saving").textContent = file?.unsaved ? (file.problem ? "Not saved" : "Saving") : file?.exists ? "Saved" : "";
  say($("save-problem"), file?.problem && file.problem + (file.unsaved ? " Your changes are kept here, and saved once that is mended." : ""));
  $("unlabelled").hidden = !file || file.exists === null || file.labels.length > 0;
  $("unlabelled-text").textContent = file?.exists
    ? "This take teaches the model what to ignore."
    : "Until it has labels, this take is left out of training.";
  $("unlabelled-switch").textContent = file?.exists ? "Leave it out of training" : "It has no gestures: use it";
  renderChips();
  renderInspector();
  renderPlayhead();
  player.draw();
}

const labelAtPlayhead = () => editor?.labels.find((label) => label.start <= player.time && player.time < label.end);

function renderPlayhead() {
  const label = labelAtPlayhead();
  say($("label-now"), label?.label);
  if (label) $("label-now").style.setProperty("--colour", colourOf(label.label));
  $("play").textContent = player.playing ? "Pause" : "Play";
  $("playhead").textContent = editor ? `${clock(player.time, 2)} / ${clock(editor.duration)}` : "";
  timeline.redraw();
}

player.onchange = () => {
  if (editor) timeline.reveal(player.time);
  renderPlayhead();
};

player.dress = (body) => {
  if (editor?.body && body !== editor.body) return { faint: true };
  const label = labelAtPlayhead();
  return { colour: label && colourOf(label.label) };
};

listenToPointer(timeline);
listenToKeys(() => state.view === "label" && editor && { editor, timeline, choose: (i) => choose(gestures()[i]) });
$("play").onclick = () => (player.playing ? player.pause() : player.play());
$("undo").onclick = () => editor.file.undo();
$("redo").onclick = () => editor.file.redo();
$("suggest").onclick = () => editor.suggest();
$("accept-all").onclick = () => editor.accept(editor.suggestions);
$("inspector-accept").onclick = () => editor.accept([editor.selected]);
$("inspector-play").onclick = () => player.play(editor.selected.start, editor.selected.end);
$("inspector-delete").onclick = () => editor.remove();
$("unlabelled-switch").onclick = () => editor.file.change({ background: !editor.file.exists });

$("speed").onchange = ({ target }) => {
  player.speed = +target.value;
  target.blur();
};

$("body").onchange = ({ target }) => {
  editor.body = target.value;
  target.blur();
  render();
};

$("inspector").onchange = ({ target }) => {
  const value = target.name === "label" ? spelled(target.value) : target.valueAsNumber;
  if (value || value === 0) editor.edit({ [target.name]: value });
  target.blur();
  render();
};

// A field's change must reach the label that it was typed for, before the click selects another.
$("timeline").addEventListener("pointerdown", () => document.activeElement.blur(), true);

const newGesture = $("new-gesture").elements.gesture;
$("new-gesture").onsubmit = (event) => event.preventDefault();
newGesture.onchange = () => {
  const name = spelled(newGesture.value);
  newGesture.value = "";
  newGesture.blur();
  if (!name) return;
  named.add(name);
  editor.select(null);
  choose(name);
};

on("view query project", ({ view, query, project }) => {
  if (view !== "label") return player.pause();
  const names = project.takes.map((take) => take.name);
  const name = [query.get("take"), state.take].find((each) => names.includes(each)) ?? names.at(-1) ?? null;
  const version = project.takes.find((take) => take.name === name)?.version;
  const replaced = version !== shownVersion;
  shownVersion = version;
  if (name !== state.take || replaced) return open(name);
  goToAskedTime();
  render();
});

setInterval(() => state.view === "label" && !document.hidden && editor?.file.sync(), LOOK_AGAIN_MS);
