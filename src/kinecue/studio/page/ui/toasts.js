// @ts-check
// Notes at the top of the page, which go by themselves.

import { $, el } from "../dom.js";

/**
 * @param {string} text
 * @param {"note" | "problem"} [kind]
 * @param {{ name: string, run: () => void }} [action]
 */
export function toast(text, kind = "note", action) {
  const toasts = $("toasts");
  [...toasts.children].find((other) => other.firstChild?.textContent === text)?.remove();
  const button = action && el("button", { onclick: action.run }, action.name);
  const note = el("div", { className: `toast ${kind}`, onclick: () => note.remove() }, el("p", {}, text), button);
  toasts.append(note);
  setTimeout(() => note.remove(), kind === "problem" || action ? 12000 : 6000);
}

export const clearToasts = () => $("toasts").replaceChildren();
