// The last training's results. Clicking a mistake plays it.

import { get } from "./api.js";
import { colourOf } from "./colours.js";
import { $, clock, el, plural, say, takeTitle } from "./dom.js";
import { Player } from "./player.js";
import { on } from "./state.js";
import { labelLink } from "./take-list.js";

const AROUND_SECONDS = 1;
const MOST_MISTAKES = 500;
const player = new Player($("mistake-skeleton"));
let version;
let playing = null;

const fixed = (value, digits, unit = "") => (value === null || value === undefined ? "–" : value.toFixed(digits) + unit);
const named = (name, text = name) => el("span", { className: "name", colour: colourOf(name) }, text);
const title = ({ kind, label }) => `${kind === "miss" ? "Missed" : "False"} ${label}`;
const during = () => playing && playing.start <= player.time && player.time < playing.end;

async function play(mistake, button) {
  for (const other of $("mistakes").children) other.ariaCurrent = String(other === button);
  playing = mistake;
  $("mistake-skeleton").scrollIntoView({ block: "nearest" });
  if (!(await player.open(mistake.recording))) return;
  say($("mistake-signal"), "");
  Object.assign($("mistake-edit"), { hidden: false, href: labelLink(mistake.recording, { at: mistake.start }) });
  $("mistake-now").style.setProperty("--colour", colourOf(mistake.label));
  player.play(Math.max(0, mistake.start - AROUND_SECONDS), mistake.end + AROUND_SECONDS, true);
}

player.onchange = () => say($("mistake-now"), during() && title(playing));
player.dress = (body) => (body === playing.body ? { colour: during() ? colourOf(playing.label) : undefined } : { faint: true });

function showFigures(figures) {
  const rows = Object.entries(figures.per_class);
  const sum = (key) => rows.reduce((total, [, row]) => total + row[key], 0);
  const tiles = {
    "Gestures found": `${sum("found")} of ${figures.segments}`,
    "False events": String(sum("false")),
    "Median delay": fixed(figures.delay.median, 2, " s"),
    "Event F1 at IoU 0.5": fixed(figures.event_f1["0.5"], 2),
  };
  $("figures").replaceChildren(...Object.entries(tiles).map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));
  const line = (tag, ...cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  $("per-gesture").replaceChildren(
    line("th", "Gesture", "Found", "Missed", "False", "F1"),
    ...rows.map(([name, row]) => line("td", named(name), row.found, row.missed, row.false, fixed(row.event_f1["0.5"], 2))),
  );
}

function showMistakes(mistakes) {
  const button = (mistake) =>
    el(
      "button",
      { onclick: ({ currentTarget }) => play(mistake, currentTarget) },
      named(mistake.label, title(mistake)),
      el("small", {}, `${takeTitle(mistake.recording)} at ${clock(mistake.start, 1)}: ${mistake.cause}`),
    );
  const cut = mistakes.length > MOST_MISTAKES ? `, of which the first ${MOST_MISTAKES}` : "";
  $("mistakes-title").textContent = plural(mistakes.length, "mistake") + cut;
  $("mistakes").replaceChildren(...mistakes.slice(0, MOST_MISTAKES).map(button));
  $("mistakes-card").hidden = !mistakes.length;
  say($("mistake-signal"), mistakes.length ? "Click a mistake to play it." : "No mistakes on what was held out. Now try it live.");
  $("mistake-edit").hidden = $("mistake-now").hidden = true;
}

function show({ figures, advice, warnings }) {
  const wanted = Object.entries(advice).map(([name, why]) => `${name} (${why})`);
  const notes = [...warnings, ...(wanted.length ? [`More examples would help: ${wanted.join("; ")}.`] : [])];
  $("advice").replaceChildren(...notes.map((note) => el("p", { className: "sentence" }, note)));
  $("advice").hidden = !notes.length;
  for (const id of ["figures", "per-gesture", "full-report"]) $(id).hidden = !figures;
  $("review").hidden = !figures;
  $("results-extent").textContent = figures
    ? `on ${clock(figures.seconds)} of ${plural(figures.recordings, "take")}, held out of training`
    : "The model is ready. There were too few labels to hold any out, so nothing was measured.";
  if (!figures) return;
  showFigures(figures);
  showMistakes(figures.mistakes);
}

on("project", async ({ project }) => {
  if (version === project.results) return;
  version = project.results;
  player.close();
  if (version) show(await get("results"));
  else $("advice").hidden = true;
  $("results").hidden = !version;
  $("no-results").hidden = !!version;
});

on("view", () => player.pause());
