// Watching: the skeleton, the paper's image, scores, events and the delay.

import { post } from "./api.js";
import { colourOf, theme } from "./colours.js";
import { $, bytes, el, say } from "./dom.js";
import "./outputs.js";
import { showPerformers } from "./performer.js";
import { on } from "./state.js";

const bars = new Map();
const seconds = (value) => `${value.toFixed(2)} s`;
// At a gesture's end its start is known better, so a short one's delay may be corrected, but not to below nothing.
const delay = (event) => Math.max(0, event.detected_at - event.start);

function hint({ model, source, project }) {
  const labelled = project.takes.some((take) => take.labels);
  const next = labelled ? ["Train", "#train"] : ["Record your gestures", "#record"];
  if (model.name && source.kind === "demo" && model.problem) return [`${model.problem} Choose your source at the top right.`];
  if (model.name) return [model.problem];
  if (model.problem) return ["There is no model for this source yet.", ...next];
  return [`${source.kind === "demo" ? "A synthetic performer, and" : "This is"} the demo's model. Teach it your own in a few minutes.`, ...next];
}

showPerformers($("live-skeleton"), true);
$("sensitivity").onchange = ({ target }) => post("sensitivity", { sensitivity: +target.value });

on("model source project", (state) => {
  const [text, action, link] = hint(state);
  $("live-hint").hidden = !text;
  $("live-hint-text").textContent = text;
  say($("live-hint-link"), action);
  $("live-hint-link").href = link ?? "#live";
});

on("model", ({ model }) => {
  $("model-name").textContent = model.classes.length ? (model.name ?? "the demo's model") : "no model";
  $("sensitivity").value = model.sensitivity;
  $("sensitivity").disabled = !model.classes.length;
  bars.clear();
  for (const name of model.classes.length ? [...model.classes, "background"] : []) {
    const colour = name === "background" ? theme("left") : colourOf(name);
    bars.set(name, [el("span", { className: "name", colour }, name), el("progress", { value: 0, colour }), el("output")]);
  }
  $("scores").replaceChildren(...[...bars.values()].flat());
});

on("scores model", ({ scores }) => {
  const byName = new Map(scores);
  for (const [name, [, bar, number]] of bars) {
    bar.value = byName.get(name) ?? 0;
    number.textContent = `${Math.round(100 * bar.value)}%`;
  }
});

on("events", ({ events }) => {
  const several = new Set(events.filter((event) => event.type === "start").map((event) => event.body)).size > 1;
  const row = (event) =>
    el(
      "tr",
      { title: `Body ${event.body}, from ${seconds(event.start)}` },
      el("td", {}, el("span", { className: "name", colour: colourOf(event.label) }, event.label + (several ? ` (${event.body})` : ""))),
      el("td", {}, event.end === null ? "now" : seconds(event.end - event.start)),
      el("td", {}, `${Math.round(100 * event.confidence)}%`),
      el("td", {}, seconds(delay(event))),
    );
  $("events").replaceChildren(...events.map(row));
  const open = events.find((event) => event.type === "start");
  say($("live-now"), open?.label);
  if (open) $("live-now").style.setProperty("--colour", colourOf(open.label));
});

on("pace events model losses", ({ pace, events, model, losses }) => {
  const delays = events.map(delay).sort((a, b) => a - b);
  const detecting = pace && model.classes.length > 0;
  const lines = Object.entries({
    "Median delay": detecting && delays.length && seconds(delays[delays.length >> 1]),
    "Look-ahead": detecting && seconds(model.lookahead),
    "Work per frame": detecting && `${+(pace.cost * 1000).toPrecision(1)} ms`,
    "Frames a second": pace?.fps,
    "Frames dropped": losses?.stale,
    "Frames malformed": losses?.skipped,
  }).filter(([, value]) => value);
  $("pace").replaceChildren(...lines.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
});

on("picture", ({ picture }) => {
  const canvas = $("picture");
  Object.assign(canvas, { width: picture?.room ?? 1, height: picture?.rows ?? 1 });
  if (!picture) return;
  const pixels = bytes(picture.pixels);
  const image = new ImageData(picture.columns, picture.rows);
  image.data.fill(255);
  for (let i = 0; i < pixels.length; i++) image.data[i + Math.floor(i / 3)] = pixels[i];
  canvas.getContext("2d").putImageData(image, picture.room - picture.columns, 0);
});
