// @ts-check
// The train view: what there is to learn from, the settings, and how far a training has got.

import { post } from "../api.js";
import { colourOf } from "../colours.js";
import { $, el, say } from "../dom.js";
import { gestureCounts, on, refreshProject, trainingTakes } from "../state.js";
import { labelLink } from "../takes.js";
import { Form } from "../ui/forms.js";
import { QuestionForm } from "../ui/question.js";
import { clock, listed, named, plural, takeTitle } from "../ui/words.js";
import "./models.js";
import "./results.js";

/** @import { Take } from "../types.js" */

const form = new Form("train-form");
const questionForm = new QuestionForm($("train-question"));
/**
 * When the present stage was first seen, and how far it was then.
 * @type {{ stage?: string, done: number, clock: number } | null}
 */
let since = null;

form.remember("train");
form.onSubmit((values) => post("train", values));
$("train-stop").onclick = () => post("train/stop");

/** @param {Take[]} takes */
function leftOut(takes) {
  const unlabelled = takes.filter((take) => !take.labels && !take.problem && !take.for_testing).length;
  const testing = takes.filter((take) => take.for_testing).length;
  const reasons = [unlabelled && `${plural(unlabelled, "take")} with no labels`, testing && `${plural(testing, "take")} in test/`];
  return unlabelled || testing ? ` Left out: ${listed(reasons.filter((reason) => reason !== 0))}.` : "";
}

on("project", ({ project }) => {
  const counts = gestureCounts();
  const row = (/** @type {[string, number]} */ [name, count]) => [
    named(name),
    el("progress", { max: Math.max(...counts.values()), value: count, colour: colourOf(name) }),
    el("output", {}, String(count)),
  ];
  $("examples").replaceChildren(...[...counts].flatMap(row));
  const used = trainingTakes().map((take) => take.name);
  const extent = counts.size ? `From ${plural(used.length, "take")}.` : "There are no labels yet. Record a take with prompts, or label one.";
  $("examples-note").textContent = extent + leftOut(project.takes);
  const damaged = (/** @type {Take} */ take) =>
    el("p", { className: "problem" }, el("a", { href: labelLink(take) }, takeTitle(take.name)), ` is left out until its labels can be read. ${take.problem}`);
  $("examples-damaged").replaceChildren(...project.takes.filter((take) => take.problem && !take.for_testing).map(damaged));
  const demos = used.filter((name) => /^demo\d+\.csv$/.test(name));
  const mixed = demos.length && used.some((name) => !/^(demo|correction|synthetic)\d+\.csv$/.test(name));
  say($("examples-problem"), mixed && `The demo performer's takes are trained on too: ${listed(demos.map(takeTitle))}. To teach only your own, delete them under Label.`);
  $("train-start", HTMLButtonElement).disabled = !counts.size;
});

on("training", ({ training }) => {
  const { running, stage, done = 0, total = 0, problem, question } = training;
  $("train-start").hidden = running;
  $("train-progress").hidden = !running;
  say($("train-problem"), !question && problem);
  questionForm.ask(question?.take, question);
  if (!running) {
    since = null;
    return refreshProject();
  }
  if (!since || since.stage !== stage) since = { stage, done, clock: performance.now() };
  const seconds = (performance.now() - since.clock) / 1000;
  const left = seconds > 3 && done > since.done && done < total && ((total - done) * seconds) / (done - since.done);
  $("train-stage").textContent = stage + (left ? `: ${clock(left)} left in this step` : "");
  $("train-bar", HTMLProgressElement).value = total ? done / total : 0;
});
