// @ts-check
// Numbers and names as the page writes them.

import { colourOf } from "../colours.js";
import { el } from "../dom.js";

/**
 * Seconds as `m:ss`, or `h:mm:ss`.
 * @param {number} seconds
 */
export function clock(seconds, digits = 0) {
  const scale = 10 ** digits;
  const units = Math.round(Math.max(0, seconds) * scale);
  const minutes = Math.floor(units / scale / 60);
  const rest = ((units - minutes * 60 * scale) / scale).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/** @param {number} value */
export const seconds = (value) => `${value.toFixed(2)} s`;

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Iterable<string>} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {string} name */
export const takeTitle = (name) => name.replace(/\.csv$/i, "");

/**
 * A gesture's name behind a square of its colour.
 * @param {string} gesture
 */
export const named = (gesture, text = gesture) => el("span", { className: "name", colour: colourOf(gesture), title: text }, text);
