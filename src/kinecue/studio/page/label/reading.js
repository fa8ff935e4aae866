// @ts-check
// How the open take is read: answering what its file leaves open, and changing an answer.

import { post } from "../api.js";
import { $, el } from "../dom.js";
import { refreshProject, state } from "../state.js";
import { refOf } from "../takes.js";
import { Form } from "../ui/forms.js";

/** @import { Question, Reading, Settings } from "../types.js" */

/** @type {Record<string, string>} */
const TITLES = { fps: "Frames a second", layout: "Its joints", time_unit: "Unit of time", label_unit: "Unit of the labels", up: "Up axis" };
const question = new Form("question");
const tracking = new Form("tracking");
/** @type {Settings} */
let stated = {};
let asked = "";

/** @param {string} option */
const titleOf = (option) => TITLES[option] ?? option[0].toUpperCase() + option.slice(1).replaceAll("_", " ");

/**
 * The take is opened again once the project shows that it is read otherwise.
 * @param {Settings} answers
 * @param {unknown} [everywhere]
 */
async function answer(answers, everywhere) {
  if (!state.take) return;
  await post("take/answer", { ...refOf(state.take), answers, everywhere });
  await refreshProject();
}

question.onSubmit(({ everywhere, ...answers }) => answer(answers, everywhere));
tracking.onSubmit(answer);
$("stated-forget").onclick = () => answer(Object.fromEntries(Object.keys(stated).map((option) => [option, null])));

/** @param {Question} [open] */
export function ask(open) {
  question.element.hidden = !open;
  if (asked === (asked = JSON.stringify([state.take?.id, open])) || !open) return;
  const { option: name, problem, choices } = open;
  const options = ["", ...choices].map((value) => el("option", { value }, value));
  const field = choices.length ? el("select", { name, required: true }, ...options) : el("input", { name, required: true, autocomplete: "off" });
  $("question-text").textContent = problem;
  $("question-field").replaceChildren(titleOf(name), field);
  question.complain("");
}

/** @param {Reading | null} reading */
export function showReading(reading) {
  stated = reading?.stated ?? {};
  const lines = Object.entries(stated).map(([option, value]) => el("p", {}, `${titleOf(option)}: ${value}`));
  $("stated").hidden = !lines.length;
  $("stated-list").replaceChildren(...lines);
  tracking.element.hidden = !reading?.video;
  tracking.fill(reading?.video ?? {});
}
