// @ts-check
// The gestures' chips above the timeline, and which of them the next label gets.

import { colourOf } from "../colours.js";
import { $, el } from "../dom.js";
import { gestureCounts, on, state } from "../state.js";
import { Form } from "../ui/forms.js";
import { toast } from "../ui/toasts.js";
import { named } from "../ui/words.js";

/** @type {Set<string>} Those that were named here, and may have no label yet. */
const typed = new Set();
/** @type {string[]} In the order in which they came, so that each keeps its key. */
let names = [];
/** @type {string | null} */
let chosen = null;
let shown = "";

function render() {
  const { editor, project } = state;
  const here = editor ? [...editor.labels, ...editor.suggestions].map((label) => label.label) : [];
  const present = new Set([...gestureCounts(project.takes).keys(), ...here, ...typed]);
  names = [...new Set([...names, ...present])].filter((name) => present.has(name));
  if (chosen && !present.has(chosen)) chosen = null;
  const gesture = chosen ?? names.at(0) ?? null;
  if (editor) editor.gesture = gesture;
  if (shown === (shown = JSON.stringify([gesture, names]))) return;
  /** @type {(name: string, i: number) => HTMLElement} */
  const chip = (name, i) =>
    el(
      "button",
      { colour: colourOf(name), ariaPressed: String(name === gesture), onclick: () => choose(name) },
      named(name),
      i < 9 && el("small", {}, String(i + 1)),
    );
  $("gestures").replaceChildren(...names.map(chip));
}

/** @param {string} name */
function choose(name) {
  typed.add((chosen = name));
  state.editor?.edit({ label: name });
  render();
}

/** @param {number} number From 1. */
export function chooseByNumber(number) {
  if (number <= names.length) choose(names[number - 1]);
}

/**
 * A typed name, spelled as the project spells it. Empty if it cannot name a gesture.
 * @param {string} text
 */
export function spelled(text) {
  const name = text.trim().replace(/\s+/g, " ");
  if (name.toLowerCase() !== "background") return names.find((old) => old.toLowerCase() === name.toLowerCase()) ?? name;
  toast("Background needs no label: it is whatever time has none.");
  return "";
}

const form = new Form("new-gesture");
form.onSubmit(() => {});
form.element.onchange = () => {
  const { gesture } = form.fields;
  const name = spelled(gesture.value);
  gesture.value = "";
  gesture.blur();
  if (!name) return;
  state.editor?.select(null);
  choose(name);
};

on("project editor", render);

on("renamed", ({ renamed }) => {
  if (!renamed) return;
  if (typed.delete(renamed.from)) typed.add(renamed.to);
  if (chosen === renamed.from) chosen = renamed.to;
  state.editor?.file.sync();
});
