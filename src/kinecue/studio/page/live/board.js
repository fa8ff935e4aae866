// @ts-check
// A row for each of the model's gestures, with what is known of it now, the sensitivity and the set gap.

import { post } from "../api.js";
import { colourOf, theme } from "../colours.js";
import { $, el } from "../dom.js";
import { on } from "../state.js";

class Row {
  #bar;
  #number = el("output");

  /** @param {string} name */
  constructor(name) {
    const colour = name === "background" ? theme("left") : colourOf(name);
    this.#bar = el("progress", { value: 0, colour });
    this.cells = [el("span", { className: "name", colour, title: name }, name), this.#bar, this.#number];
  }

  /** @param {number} score */
  set score(score) {
    this.#bar.value = score;
    this.#number.textContent = `${Math.round(100 * score)}%`;
  }
}

const slider = $("sensitivity", HTMLInputElement);
/** @type {Map<string, Row>} */
let rows = new Map();

slider.onchange = () => post("sensitivity", { sensitivity: +slider.value });
on("sensitivity", ({ sensitivity }) => (slider.value = String(sensitivity)));

const gapField = $("gap", HTMLInputElement);
gapField.onchange = () => post("gap", { gap: gapField.value ? +gapField.value : null });
on("gap", ({ gap }) => (gapField.value = String(gap ?? "")));

on("model", ({ model: { name, classes } }) => {
  $("model-name").textContent = classes.length ? (name ?? "the demo's model") : "no model";
  slider.disabled = !classes.length;
  rows = new Map((classes.length ? [...classes, "background"] : []).map((each) => [each, new Row(each)]));
  $("scores").replaceChildren(...[...rows.values()].flatMap((row) => row.cells));
});

on("scores model", ({ scores }) => {
  const byName = new Map(scores);
  for (const [name, row] of rows) row.score = byName.get(name) ?? 0;
});
