// @ts-check
// Earlier models: comparing one with the model in use, and going back to it.

import { post } from "../api.js";
import { $, el } from "../dom.js";
import { on, refreshProject } from "../state.js";
import { Form } from "../ui/forms.js";
import { named, plural } from "../ui/words.js";
import { line, sum } from "./results.js";

/** @import { StoredModel, Tally } from "../types.js" */

const dialog = $("compare-dialog", HTMLDialogElement);
const form = new Form("compare-form");
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
let turn = 0;

/** @param {StoredModel} model */
const title = ({ name, trained }) => (name === "model.onnx" ? "" : `${name}, `) + DATES.format(1000 * trained);

/** @param {StoredModel} model */
async function restore({ id }) {
  await post("model/restore", { id });
  await refreshProject();
  dialog.close();
}

/** @param {StoredModel} model */
async function compare(model) {
  const mine = ++turn;
  form.onSubmit(() => restore(model));
  $("compare-note").textContent = "Running both models over the labelled takes.";
  $("comparison").replaceChildren();
  dialog.showModal();
  /** @type {{ takes: number, other: Tally[], current: Tally[] }} */
  const { takes, other, current } = await post("model/compare", { id: model.id }).catch((error) => {
    dialog.close();
    throw error;
  });
  if (mine !== turn) return;
  /** @type {(heading: Node | string, wanted: (row: Tally) => boolean) => HTMLElement} */
  const row = (heading, wanted) => {
    const both = [other, current].map((rows) => rows.filter(wanted));
    return line("td", heading, ...both.map((rows) => `${sum(rows, "found")} of ${sum(rows, "labelled")}`), ...both.map((rows) => sum(rows, "false")));
  };
  const names = [...new Set([...current, ...other].map(({ name }) => name))];
  $("compare-note").textContent =
    `"Then" is the model of ${title(model)}, and "now" the one in use. Both ran over the same ${plural(takes, "take")}, ` +
    "with today's labels. A model does better on takes that it was trained on than it will live.";
  $("comparison").replaceChildren(
    line("th", "Gesture", "Found then", "Found now", "False then", "False now"),
    ...names.map((name) => row(named(name), (each) => each.name === name)),
    row("All", () => true),
  );
}

on("project", ({ project: { models } }) => {
  const row = (/** @type {StoredModel} */ model) =>
    el(
      "div",
      { className: "row" },
      el("span", {}, title(model)),
      model.current && el("small", {}, "In use"),
      !model.current && el("button", { onclick: () => compare(model) }, "Compare"),
      !model.current && el("button", { onclick: () => restore(model) }, "Use"),
    );
  $("models-card").hidden = models.every(({ current }) => current);
  $("models").replaceChildren(...models.map(row));
});
