// The list of takes, with renaming and deleting.

import { post } from "./api.js";
import { $, el, plural, takeTitle, toast } from "./dom.js";
import { LabelFile } from "./label-file.js";
import { on, refreshProject, state } from "./state.js";

export const labelLink = (take, more = {}) => `#label?${new URLSearchParams({ take, ...more })}`;

function summary({ labels, problem }) {
  if (problem) return el("small", { className: "problem", title: problem }, "Its labels cannot be read");
  if (!labels) return el("small", { className: "todo" }, "Not labelled");
  const count = Object.values(labels).reduce((sum, each) => sum + each, 0);
  return el("small", {}, count ? plural(count, "label") : "No gestures");
}

on("project take", ({ project, take: current }) => {
  const link = (take) =>
    el("a", { href: labelLink(take.name), ariaCurrent: String(take.name === current) }, takeTitle(take.name), summary(take));
  $("takes").replaceChildren(...project.takes.map(link));
  $("take-actions").hidden = !current;
  LabelFile.forgetAllBut(project.takes);
});

on("take", () => $("takes").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));

function isSaved() {
  const { unsaved } = LabelFile.of(state.take);
  if (unsaved) toast("Its labels are not saved yet.", "problem");
  return !unsaved;
}

$("take-rename").onclick = async () => {
  const old = state.take.replace(/^.*\/|\.[^.]*$/g, "");
  const to = prompt("A new name for this take:", old);
  if (!to || to === old || !isSaved()) return;
  const { name } = await post("take/rename", { name: state.take, to });
  location.replace(labelLink(name));
  refreshProject();
};

$("take-delete").onclick = async () => {
  if (!confirm(`Move ${state.take} and its labels to the project's .trash folder?`) || !isSaved()) return;
  await post("take/delete", { name: state.take });
  location.replace("#label");
  refreshProject();
};
