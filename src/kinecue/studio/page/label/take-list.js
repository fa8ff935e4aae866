// @ts-check
// The list of takes, with renaming and deleting.

import { post } from "../api.js";
import { $, el } from "../dom.js";
import { on, refreshProject, state } from "../state.js";
import { isSame, labelLink, refOf } from "../takes.js";
import { toast } from "../ui/toasts.js";
import { plural, takeTitle } from "../ui/words.js";
import { LabelFile } from "./file.js";

/** @import { Take } from "../types.js" */

/** @param {Take} take */
function summary({ labels, problem }) {
  if (problem) return el("small", { className: "problem", title: problem }, "Its labels cannot be read");
  if (!labels) return el("small", { className: "todo" }, "Not labelled");
  const count = Object.values(labels).reduce((sum, each) => sum + each, 0);
  return el("small", {}, count ? plural(count, "label") : "No gestures");
}

/** @param {Take} take */
const link = (take) =>
  el("a", { href: labelLink(take), ariaCurrent: String(isSame(take, state.take)) }, takeTitle(take.name), summary(take));

on("project take", ({ project, take }) => {
  $("takes").replaceChildren(...project.takes.map(link));
  $("take-actions").hidden = !take;
  LabelFile.forgetAllBut(project.takes);
});

on("take", () => {
  const current = $("takes").querySelector("[aria-current=true]");
  if (current instanceof HTMLElement) $("takes").scrollTop = current.offsetTop - $("takes").clientHeight / 2;
});

/** @param {Take} take */
function isSaved(take) {
  const { unsaved } = LabelFile.of(take);
  if (unsaved) toast("Its labels are not saved yet.", "problem");
  return !unsaved;
}

$("take-rename").onclick = async () => {
  const { take } = state;
  if (!take) return;
  const old = take.name.replace(/^.*\/|\.[^.]*$/g, "");
  const to = prompt("A new name for this take:", old);
  if (!to || to === old || !isSaved(take)) return;
  const renamed = await post("take/rename", { ...refOf(take), to });
  await refreshProject();
  location.replace(labelLink(renamed));
};

$("take-delete").onclick = async () => {
  const { take } = state;
  if (!take || !confirm(`Move ${take.name} and its labels to the project's .trash folder?`) || !isSaved(take)) return;
  await post("take/delete", refOf(take));
  await refreshProject();
  location.replace("#label");
};
