// @ts-check
// Choosing the source, and saying what is wrong when nothing comes from it.

import { post } from "../api.js";
import { $, all, el, say } from "../dom.js";
import { on, refreshProject, state } from "../state.js";
import { Form } from "./forms.js";
import { takeTitle } from "./words.js";

const dialog = $("source-dialog", HTMLDialogElement);
const form = new Form("source-form");
const { fields } = form;

function showFields() {
  for (const group of /** @type {HTMLFieldSetElement[]} */ (all("[data-kinds]"))) {
    group.hidden = group.disabled = !group.dataset.kinds?.split(" ").includes(fields.kind.value);
  }
}

function open() {
  const { takes, layouts, given, settings } = state.project;
  const sizes = Object.entries(layouts).flatMap(([layout, each]) => each.map((dims) => [layout, dims]));
  fields.joints.replaceChildren(...sizes.map(([layout, dims]) => el("option", { value: `${layout} ${dims}` }, `${layout}, ${dims}D`)));
  fields.take.replaceChildren(...takes.map(({ name }) => el("option", { value: name }, takeTitle(name))));
  $("replay-kind").hidden = !takes.length;
  $("given-kind").hidden = !given;
  $("given-title").textContent = given;
  const { layout, dims, ...kept } = settings.source ?? {};
  const { name, joints } = state.model;
  if (name && joints) form.fill({ tracker: joints.startsWith("mediapipe-hand") ? "mediapipe-hand" : "mediapipe-pose" });
  if (name && joints && sizes.some((size) => size.join(" ") === joints)) form.fill({ joints });
  // Whoever leaves the demo most often wants the webcam.
  form.fill({ ...kept, kind: state.source.kind === "demo" ? "webcam" : state.source.kind });
  if (layout) form.fill(kept.kind === "webcam" ? { tracker: layout } : { joints: `${layout} ${dims}` });
  form.complain("");
  showFields();
  dialog.showModal();
}

for (const button of all("[data-opens-source]")) button.onclick = open;
$("source-kinds").onchange = showFields;

form.onSubmit(async ({ joints, tracker, ...values }) => {
  const webcam = values.kind === "webcam";
  const [layout, dims] = String(joints).split(" ");
  $("source-wait").textContent = webcam ? "Opening. The first time, the tracker is downloaded." : "Opening.";
  await post("source", { ...values, layout: webcam ? tracker : layout, dims: +dims });
  await refreshProject();
  dialog.close();
});

on("source", ({ source }) => {
  $("source-title").textContent = source.title;
  $("source-button").dataset.state = source.signal;
  const text = {
    closed: source.problem ? `${source.problem}\nChoose a source at the top right.` : "Opening the source.",
    silent: `Waiting for frames from ${source.title}.\n${source.problem}`,
    empty: "Nobody is in view.",
    unusable: source.problem,
  }[source.signal];
  for (const place of all("[data-signal]")) say(place, text);
  for (const note of all("[data-for-demo]")) note.hidden = source.kind !== "demo";
});
