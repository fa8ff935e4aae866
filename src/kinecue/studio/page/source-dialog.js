// Choosing the source, and saying what is wrong when nothing comes from it.

import { post } from "./api.js";
import { $, el, say, takeTitle } from "./dom.js";
import { on, state } from "./state.js";

const dialog = $("source-dialog");
const form = $("source-form");
const fields = form.elements;

function showFields() {
  for (const group of form.querySelectorAll("[data-kinds]")) {
    group.hidden = group.disabled = !group.dataset.kinds.split(" ").includes(fields.kind.value);
  }
  say($("source-problem"), "");
}

function open() {
  const { takes, layouts, given } = state.project;
  fields.take.replaceChildren(...takes.map(({ name }) => el("option", { value: name }, takeTitle(name))));
  if (!fields.joints.length) {
    for (const [layout, sizes] of Object.entries(layouts)) {
      fields.joints.append(...sizes.map((dims) => el("option", { value: `${layout} ${dims}` }, `${layout}, ${dims}D`)));
    }
  }
  $("replay-kind").hidden = !takes.length;
  $("given-kind").hidden = !given;
  $("given-title").textContent = given;
  if (state.source.kind !== "demo") fields.kind.value = state.source.kind;
  showFields();
  dialog.showModal();
}

for (const button of document.querySelectorAll("[data-opens-source]")) button.onclick = open;
$("source-kinds").onchange = showFields;
$("source-cancel").onclick = () => dialog.close();

form.onsubmit = async (event) => {
  event.preventDefault();
  const { kind, camera, mirror, port, take, joints } = fields;
  const [layout, dims] = joints.value.split(" ");
  say($("source-problem"), "");
  $("source-use").disabled = true;
  $("source-wait").textContent = kind.value === "webcam" ? "Opening. The first time, the pose model is downloaded." : "Opening.";
  try {
    const webcam = { camera: +camera.value, mirror: mirror.checked };
    await post("source", { kind: kind.value, ...webcam, port: +port.value, layout, dims: +dims, take: take.value });
    dialog.close();
  } catch (error) {
    say($("source-problem"), error.message);
  }
  $("source-use").disabled = false;
  $("source-wait").textContent = "";
};

on("source losses", ({ source, losses }) => {
  $("source-title").textContent = source.title;
  $("source-button").dataset.state = source.signal;
  const text = {
    closed: source.problem ? `${source.problem}\nChoose a source at the top right.` : "Opening the source.",
    silent: `Waiting for frames from ${source.title}.\n${losses?.problem ?? ""}`,
    empty: "Nobody is in view.",
  }[source.signal];
  for (const place of document.querySelectorAll("[data-signal]")) say(place, text);
  for (const note of document.querySelectorAll("[data-for-demo]")) note.hidden = source.kind !== "demo";
});
