// @ts-check
// Reading, filling and sending forms.

import { post, refusal } from "../api.js";
import { $, say } from "../dom.js";
import { on } from "../state.js";

/** @import { Settings } from "../types.js" */

export class Form {
  #problem;

  /** @param {string} id */
  constructor(id) {
    this.element = $(id, HTMLFormElement);
    /** By name. Lists and groups of radio buttons have a `value` too. */
    this.fields = /** @type {Record<string, HTMLInputElement>} */ (/** @type {unknown} */ (this.element.elements));
    this.#problem = /** @type {HTMLElement | null} */ (this.element.querySelector("[data-refusal]"));
    this.element.addEventListener("input", () => this.complain(""));
    on("view", () => this.complain(""));
  }

  /** The named fields. An empty number is null. */
  get values() {
    /** @type {Settings} */
    const values = {};
    for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (this.element.querySelectorAll("[name]"))) {
      if (field.type === "checkbox") values[field.name] = field.checked;
      else if (field.type === "number" || field.type === "range") values[field.name] = field.value === "" ? null : +field.value;
      else if (field.type !== "radio" || field.checked) values[field.name] = field.value;
    }
    return values;
  }

  /** @param {Settings} values */
  fill(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.fields[name];
      if (!this.element.elements.namedItem(name) || field === document.activeElement) continue;
      if (field.type === "checkbox") field.checked = !!value;
      else field.value = String(value ?? "");
    }
  }

  /** @param {string} text */
  complain(text) {
    if (!this.#problem) return;
    say(this.#problem, text);
    if (text) this.#problem.scrollIntoView({ block: "nearest" });
  }

  /**
   * `send` runs once at a time. The server's refusal is shown in the form, until a field changes.
   * @param {(values: Settings) => unknown} send
   */
  onSubmit(send) {
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      if (this.element.ariaBusy) return;
      this.complain("");
      this.element.ariaBusy = "true";
      try {
        await send(this.values);
      } catch (error) {
        this.complain(refusal(error).message);
      } finally {
        this.element.ariaBusy = null;
      }
    };
  }

  /**
   * Keep each field that the user changes in the project, and begin with what was kept.
   * @param {"record" | "train"} name
   */
  remember(name) {
    /** @type {Set<string>} The project may not have heard yet what these hold. */
    const touched = new Set();
    this.element.addEventListener("input", ({ target }) => touched.add(/** @type {HTMLInputElement} */ (target).name));
    on("project", ({ project }) => {
      this.fill(Object.fromEntries(Object.entries(project.settings[name] ?? {}).filter(([field]) => !touched.has(field))));
    });
    this.element.addEventListener("change", ({ target }) => {
      const { name: field, validity } = /** @type {HTMLInputElement} */ (target);
      if (validity.valid) post("settings", { form: name, values: { [field]: this.values[field] } });
    });
  }
}
