// @ts-check
// The card that follows a correction: it offers to retrain, and shows how far that has got.

import { post } from "../api.js";
import { $, say } from "../dom.js";
import { gestureCounts, on, state } from "../state.js";
import { findTake, labelLink } from "../takes.js";
import { toast } from "../ui/toasts.js";
import { listed, plural, takeTitle } from "../ui/words.js";

/** @import { TakeRef } from "../types.js" */

/** @type {TakeRef[]} What was saved since the model in use took over. */
let saved = [];
/** @type {string | null | undefined} */
let corrected;

function render() {
  const { running, stage, done = 0, total, problem } = state.training;
  const takes = saved.map(findTake).filter((take) => take !== undefined);
  const last = takes.at(-1);
  $("corrected").hidden = !last;
  if (!last) return;
  // A model that was copied in without its takes would be replaced by one that knows only the corrections.
  const taught = gestureCounts(state.project.takes.filter((take) => !/^correction\d+\.csv$/.test(take.name))).size;
  const what = takes.length > 1 ? plural(takes.length, "correction") : takeTitle(last.name);
  const advice = taught ? "Retrain to teach the model." : `To retrain, the project needs takes of ${listed(state.model.classes)}.`;
  $("corrected-text").textContent = running ? `${stage}. The new model takes over when it is ready.` : `Saved ${what}. ${advice}`;
  say($("corrected-problem"), problem);
  $("corrected-bar").hidden = !running;
  $("corrected-bar", HTMLProgressElement).value = total ? done / total : 0;
  $("corrected-actions").hidden = running;
  $("retrain").hidden = !taught;
  $("corrected-check", HTMLAnchorElement).href = labelLink(last);
}

/** @param {TakeRef} take */
export function offerRetraining(take) {
  saved.push(take);
  render();
}

$("retrain").onclick = () => post("train", state.project.settings.train);

$("corrected-close").onclick = () => {
  saved = [];
  render();
};

on("training model project", ({ model }) => {
  if (corrected !== model.id && saved.length) {
    saved = [];
    toast("The new model is in use. Under Train you can compare it with the last, or go back.");
  }
  corrected = model.id;
  render();
});
