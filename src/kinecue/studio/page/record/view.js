// @ts-check
// The record view: the form that plans a take, and the card that says how the last one went.

import { post } from "../api.js";
import { $, el, say } from "../dom.js";
import { showPerformers } from "../performer.js";
import { gestureCounts, on, refreshProject } from "../state.js";
import { findTake, labelLink } from "../takes.js";
import { Form } from "../ui/forms.js";
import { listed, plural } from "../ui/words.js";
import "./prompt.js";

const FREE_SECONDS = 15;
const form = new Form("record-form");
let typed = false;

showPerformers($("record-skeleton"), false);
form.fields.gestures.oninput = () => (typed = true);
form.remember("record");
form.onSubmit((values) => {
  const gestures = String(values.gestures).split(/[,;]/).filter((name) => name.trim());
  return post("record", { ...values, gestures, free: values.free ? FREE_SECONDS : 0 });
});
$("record-stop").onclick = () => post("record/stop");
$("recorded-close").onclick = () => post("record/dismiss");

on("project source", ({ project, source, recording }) => {
  const demo = source.kind === "demo";
  $("demo-gestures").textContent = listed(project.demo_gestures);
  $("record-fields").hidden = $("record-advice").hidden = source.is_file;
  $("record-copies").hidden = !source.is_file;
  if (typed || recording || project.settings.record?.gestures !== undefined) return;
  // A gesture that is performed without a label is taught as background, so later takes prompt for the same ones.
  const known = [...gestureCounts().keys()].filter((name) => !demo || project.demo_gestures.includes(name.toLowerCase()));
  form.fill({ gestures: (known.length || !demo ? known : ["wave", "jump"]).join(", ") });
});

on("recording", ({ recording }) => {
  $("record-fields", HTMLFieldSetElement).disabled = $("record-start", HTMLButtonElement).disabled = !!recording;
  $("record-stop").hidden = !recording;
  if (recording) form.fill(recording.form);
});

on("recorded", ({ recorded }) => recorded && refreshProject());

on("recorded project", ({ recorded }) => {
  $("recorded").hidden = !recorded;
  if (!recorded) return;
  const { take, labels, notes } = recorded;
  const found = take && findTake(take);
  const saved = take && `Saved ${(found ?? take).name}${labels ? ` with ${plural(labels, "label")}` : ""}${notes.length ? ", but:" : "."}`;
  $("recorded-text").textContent = saved ?? "Nothing was recorded.";
  $("recorded-notes").replaceChildren(...notes.map((note) => el("p", { className: "problem" }, note)));
  say($("recorded-check"), take && (labels ? "Check its labels" : "Label it"));
  $("recorded-train").hidden = !labels;
  if (take) $("recorded-check", HTMLAnchorElement).href = labelLink(found ?? take);
});
