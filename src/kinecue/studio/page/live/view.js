// @ts-check
// The live view's stage: the performer, what to do next, the pace and the paper's image. Each card is a module.

import { $, bytes, el, say } from "../dom.js";
import { showPerformers } from "../performer.js";
import { on } from "../state.js";
import { seconds } from "../ui/words.js";
import "./board.js";
import { delay } from "./events.js";
import "./now.js";
import "./outputs.js";

/** @import { State } from "../state.js" */

/** @param {State} state */
function hint({ model, source, project }) {
  const labelled = project.takes.some((take) => take.labels);
  const next = labelled ? ["Train", "#train"] : ["Record your gestures", "#record"];
  if (model.name && source.kind === "demo" && model.problem) return [`${model.problem} Choose your source at the top right.`];
  if (model.name) return [model.problem];
  if (model.problem) return ["There is no model for this source yet.", ...next];
  return [`${source.kind === "demo" ? "A synthetic performer, and" : "This is"} the demo's model. Teach it your own in a few minutes.`, ...next];
}

showPerformers($("live-skeleton"), true);

on("model source project", (state) => {
  const [text, action, link] = hint(state);
  $("live-hint").hidden = !text;
  $("live-hint-text").textContent = text;
  say($("live-hint-link"), action);
  $("live-hint-link", HTMLAnchorElement).href = link ?? "#live";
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
  $("pace").replaceChildren(...lines.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, String(value))]));
});

on("picture", ({ picture }) => {
  const canvas = $("picture", HTMLCanvasElement);
  Object.assign(canvas, { width: picture?.room ?? 1, height: picture?.rows ?? 1 });
  if (!picture) return;
  const pixels = bytes(picture.pixels);
  const image = new ImageData(picture.columns, picture.rows);
  image.data.fill(255);
  for (let i = 0; i < pixels.length; i++) image.data[i + Math.floor(i / 3)] = pixels[i];
  canvas.getContext("2d")?.putImageData(image, picture.room - picture.columns, 0);
});
