// @ts-check
// Renaming a gesture in every take. The name of another gesture merges the two.

import { post } from "../api.js";
import { $, all, el } from "../dom.js";
import { gestureCounts, on, refreshProject, state } from "../state.js";
import { Form } from "./forms.js";
import { toast } from "./toasts.js";
import { plural } from "./words.js";

const dialog = $("gesture-dialog", HTMLDialogElement);
const form = new Form("gesture-form");
const { from, to } = form.fields;
const openers = all("[data-renames-gesture]");
const counts = () => gestureCounts(state.project.takes);

function explain() {
  const typed = to.value.trim().toLowerCase();
  const other = [...counts().keys()].find((name) => name !== from.value && name.toLowerCase() === typed);
  const takes = state.project.takes.filter((take) => take.labels?.[from.value]).length;
  const extent = `${plural(counts().get(from.value) ?? 0, "label")} in ${plural(takes, "take")}`;
  $("gesture-effect").textContent = other ? `Its ${extent} will join those of ${other}.` : `It has ${extent}.`;
  $("gesture-save").textContent = other ? "Merge" : "Rename";
}

function open() {
  for (const list of [from, $("gesture-names")]) list.replaceChildren(...[...counts().keys()].map((value) => el("option", { value }, value)));
  const chosen = state.editor?.gesture;
  form.fill({ to: "", ...(chosen && counts().has(chosen) && { from: chosen }) });
  form.complain("");
  explain();
  dialog.showModal();
}

for (const button of openers) button.onclick = open;
form.element.oninput = explain;

form.onSubmit(async (values) => {
  const { name } = await post("gesture/rename", values);
  await refreshProject();
  dialog.close();
  const stale = state.model.name && state.model.classes.includes(String(values.from));
  toast(`${values.from} is now ${name}.${stale ? " The model uses the old name until you train again." : ""}`);
});

on("project", () => openers.forEach((button) => (button.hidden = !counts().size)));
