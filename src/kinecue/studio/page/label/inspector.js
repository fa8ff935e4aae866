// @ts-check
// The card of the selected label or suggestion.

import { $ } from "../dom.js";
import { on, state } from "../state.js";
import { Form } from "../ui/forms.js";
import { spelled } from "./gestures.js";

const form = new Form("inspector");

$("inspector-accept").onclick = () => state.editor?.acceptSelected();
$("inspector-play").onclick = () => state.editor?.play();
$("inspector-delete").onclick = () => state.editor?.remove();

form.onSubmit(() => {});
form.element.onchange = ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  const value = field.name === "label" ? spelled(field.value) : field.valueAsNumber;
  field.blur();
  if (value || value === 0) state.editor?.edit({ [field.name]: value });
  state.editor?.onchange();
};

on("editor", ({ editor }) => {
  const selected = editor?.selected;
  form.element.hidden = !selected;
  if (!selected) return;
  const { label, start, end, offer } = selected;
  $("inspector-title").textContent = offer ? "Suggestion" : "Label";
  $("inspector-accept").hidden = !offer;
  $("inspector-delete").textContent = offer ? "Reject" : "Delete";
  form.fill({ label, start, end });
});
