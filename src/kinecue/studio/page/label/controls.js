// @ts-check
// The buttons around the timeline, and whether the labels are saved.

import { $, say } from "../dom.js";
import { on, state } from "../state.js";

const [suggest, undo, redo] = ["suggest", "undo", "redo"].map((id) => $(id, HTMLButtonElement));
const [speed, body] = ["speed", "body"].map((id) => $(id, HTMLSelectElement));

$("play").onclick = () => state.editor?.player.toggle();
$("accept-all").onclick = () => state.editor?.accept(state.editor.suggestions);
$("unlabelled-switch").onclick = () => state.editor?.file.change({ background: !state.editor.file.exists });
undo.onclick = () => state.editor?.file.undo();
redo.onclick = () => state.editor?.file.redo();
suggest.onclick = () => state.editor?.suggest();

speed.onchange = () => {
  if (state.editor) state.editor.player.speed = +speed.value;
  speed.blur();
};

body.onchange = () => {
  if (state.editor) state.editor.body = body.value;
  body.blur();
};

on("editor", ({ editor }) => {
  const file = editor?.file;
  const suggestions = editor?.suggestions.length;
  $("bench", HTMLFieldSetElement).disabled = !editor;
  body.hidden = !editor?.body;
  body.value = editor?.body ?? "";
  undo.disabled = !file?.canUndo;
  redo.disabled = !file?.canRedo;
  say($("accept-all"), suggestions && `Accept all (${suggestions})`);
  $("saving").textContent = file?.unsaved ? (file.problem ? "Not saved" : "Saving") : file?.exists ? "Saved" : "";
  const kept = file?.unsaved ? " Your changes are kept here, and saved once that is mended." : "";
  say($("save-problem"), file?.problem && file.problem.message + kept);
  $("unlabelled").hidden = !file || file.exists === null || file.labels.length > 0 || !!file.problem;
  $("unlabelled-text").textContent = file?.exists
    ? "This take teaches the model what to ignore."
    : "Until it has labels, this take is left out of training.";
  $("unlabelled-switch").textContent = file?.exists ? "Leave it out of training" : "It has no gestures: use it";
});

/** @type {string | null | undefined} */
let suggester;

on("model", ({ model, editor }) => {
  suggest.textContent = model.name ? "Suggest labels" : "Suggest labels with the demo's model";
  if (suggester !== (suggester = model.id)) editor?.forgetSuggestions();
});
