// Training: what there is to learn from, and how far it has got.

import { post } from "./api.js";
import { colourOf } from "./colours.js";
import { $, clock, el, plural, say, takeTitle } from "./dom.js";
import "./results.js";
import { gestureCounts, on, refreshProject, trainingTakes } from "./state.js";

const ENOUGH = 15;
const fields = $("train-form").elements;
/** When the present stage was first seen, and how far it was then. */
let since = null;

$("train-stop").onclick = () => post("train/stop");

$("train-form").onsubmit = (event) => {
  event.preventDefault();
  const number = (field) => (field.value === "" ? null : +field.value);
  post("train", { epochs: number(fields.epochs), lookahead: number(fields.lookahead), joints: fields.joints.value });
};

on("project", ({ project }) => {
  const counts = gestureCounts();
  const row = ([name, count]) => [
    el("span", { className: "name", colour: colourOf(name) }, name),
    el("progress", { max: Math.max(ENOUGH, ...counts.values()), value: count, colour: colourOf(name) }),
    el("output", {}, String(count)),
  ];
  $("examples").replaceChildren(...[...counts].flatMap(row));
  const used = trainingTakes().map((take) => take.name);
  const demos = used.filter((name) => /^demo\d+\.csv$/.test(name));
  const left = project.takes.length - used.length;
  const notes = [
    counts.size ? `From ${plural(used.length, "take")}.` : "There are no labels yet. Record a take with prompts, or label one.",
    left && `Left out: ${plural(left, "take")} with no labels${project.takes.some((take) => take.for_testing) ? " or in test/" : ""}.`,
    [...counts.values()].some((count) => count < ENOUGH) && `Aim for ${ENOUGH} of each, over three takes.`,
  ];
  const mixed = demos.length && demos.length < used.length;
  say($("examples-problem"), mixed && `First delete the demo performer's takes, under Label: ${demos.map(takeTitle).join(", ")}.`);
  $("examples-note").textContent = notes.filter(Boolean).join(" ");
  $("train-start").disabled = !counts.size;
});

on("training", ({ training }) => {
  const { running, stage, done, total, problem } = training;
  $("train-start").hidden = running;
  $("train-progress").hidden = !running;
  say($("train-problem"), problem);
  if (!running) {
    since = null;
    return refreshProject();
  }
  if (since?.stage !== stage) since = { stage, done, clock: performance.now() };
  const seconds = (performance.now() - since.clock) / 1000;
  const left = seconds > 3 && done > since.done && done < total && ((total - done) * seconds) / (done - since.done);
  $("train-stage").textContent = stage + (left ? `: ${clock(left)} left in this step` : "");
  $("train-bar").value = total ? done / total : 0;
});
