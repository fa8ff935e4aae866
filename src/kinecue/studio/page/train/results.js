// @ts-check
// How the model in use did on what was held out of its training.

import { get } from "../api.js";
import { $, el } from "../dom.js";
import { on } from "../state.js";
import { clock, named, plural, seconds } from "../ui/words.js";
import { showMistakes } from "./mistakes.js";

/** @import { Measured, Results, Tally } from "../types.js" */

/** @type {string | null | undefined} */
let version;

/** @type {(tag: "th" | "td", ...cells: (Node | string | number)[]) => HTMLElement} */
export const line = (tag, ...cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell instanceof Node ? cell : String(cell))));

/** @type {(gestures: Tally[], key: "labelled" | "found" | "false") => number} */
export const sum = (gestures, key) => gestures.reduce((total, row) => total + row[key], 0);

/** @param {Measured} measured */
function showFigures({ gestures, delay }) {
  const tiles = [
    ["Gestures found", `${sum(gestures, "found")} of ${sum(gestures, "labelled")}`, "an event came during the gesture"],
    ["False events", String(sum(gestures, "false")), "with no such gesture, or twice for one"],
    ["Usual delay", delay === null ? "–" : seconds(delay), "from a gesture's start to its event"],
  ];
  $("figures").replaceChildren(...tiles.map(([name, value, meaning]) => el("div", {}, el("dt", {}, name), el("dd", {}, value), el("small", {}, meaning))));
  $("per-gesture").replaceChildren(
    line("th", "Gesture", "Found", "Missed", "False"),
    ...gestures.map((row) => line("td", named(row.name), row.found, row.missed, row.false)),
  );
}

/** @param {Results | null} results */
function show(results) {
  const { measured = null, advice = [] } = results ?? {};
  $("advice").replaceChildren(...advice.map((note) => el("p", {}, note)));
  $("advice").hidden = !advice.length;
  $("results").hidden = !results;
  $("no-results").hidden = !!results;
  for (const id of ["figures", "per-gesture", "full-report", "review"]) $(id).hidden = !measured;
  $("results-extent").textContent = measured
    ? `on ${clock(measured.seconds)} of ${plural(measured.takes, "take")}, held out of training`
    : "The model is ready. No labels were held out, so nothing was measured.";
  if (measured) showFigures(measured);
  showMistakes(measured?.mistakes ?? []);
}

on("project", async ({ project }) => {
  const model = project.models.find(({ current }) => current);
  $("no-results-text").textContent = model
    ? `There are no results for ${model.name}, the model in use. Train to get some.`
    : "Results appear here when a training is done.";
  if (version === project.results) return;
  version = project.results;
  const results = version ? await get("results") : null;
  if (version === project.results) show(results);
});
