// @ts-check
// What a take's file leaves open, as a form. The answer goes to kinecue.toml.

import { post } from "../api.js";
import { el } from "../dom.js";
import { refreshProject } from "../state.js";
import { refOf } from "../takes.js";
import { Form } from "./forms.js";

/** @import { Question, Settings, TakeRef } from "../types.js" */

/** @type {Record<string, string>} */
const TITLES = {
  fps: "Frames a second",
  layout: "Its joints",
  time_unit: "Unit of time",
  label_unit: "Unit of the labels",
  up: "Up axis",
  actor: "The body that performs",
};

/** @param {string} option */
export const titleOf = (option) => TITLES[option] ?? option[0].toUpperCase() + option.slice(1).replaceAll("_", " ");

/**
 * An answer of null is taken back. An open take is read again once the project shows the change.
 * @param {TakeRef} take
 * @param {Settings} answers
 */
export async function answer(take, answers, everywhere = false) {
  await post("take/answer", { ...refOf(take), answers, everywhere });
  await refreshProject();
}

export class QuestionForm {
  #form;
  #text = el("p");
  #field = el("label", { className: "field" });
  #asked = "";

  /** @param {HTMLElement} element An empty form, with an id. */
  constructor(element) {
    const refusal = el("p", { className: "problem", hidden: true });
    refusal.dataset.refusal = "";
    const everywhere = el("input", { name: "everywhere", type: "checkbox" });
    const others = el("label", { className: "check" }, everywhere, "Also for the project's other files");
    element.append(this.#text, this.#field, others, el("button", { className: "primary" }, "Use this answer"), refusal);
    this.#form = new Form(element.id);
  }

  /**
   * @param {TakeRef | null} [take]
   * @param {Question | null} [question] Without one, the form is hidden.
   */
  ask(take, question) {
    this.#form.element.hidden = !(take && question);
    if (this.#asked === (this.#asked = JSON.stringify([take?.id, question])) || !take || !question) return;
    const { option: name, problem, choices } = question;
    const options = ["", ...choices].map((value) => el("option", { value }, value));
    const field = choices.length ? el("select", { name, required: true }, ...options) : el("input", { name, required: true, autocomplete: "off" });
    this.#text.textContent = problem;
    this.#field.replaceChildren(titleOf(name), field);
    this.#form.fill({ everywhere: false });
    this.#form.complain("");
    this.#form.onSubmit(({ everywhere, ...answers }) => answer(take, answers, !!everywhere));
  }
}
