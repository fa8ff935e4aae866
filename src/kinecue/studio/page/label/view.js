// @ts-check
// The label view: opens the take that the address names, and keeps the player and the timeline in step.

import { refusal } from "../api.js";
import { colourOf } from "../colours.js";
import { $, el, say } from "../dom.js";
import { Player } from "../player/player.js";
import { on, state, update } from "../state.js";
import { findTake, isSame, labelLink } from "../takes.js";
import { QuestionForm } from "../ui/question.js";
import { clock, takeTitle } from "../ui/words.js";
import "./controls.js";
import { Editor } from "./editor.js";
import "./inspector.js";
import { listenToKeys } from "./keys.js";
import "./reading.js";
import "./take-list.js";
import { listenToPointer } from "./timeline-pointer.js";
import { Timeline } from "./timeline.js";

/** @import { Take, TakeRef } from "../types.js" */

const LOOK_AGAIN_MS = 2000;
const player = new Player($("label-skeleton", HTMLCanvasElement));
const timeline = new Timeline($("timeline", HTMLCanvasElement));
const questionForm = new QuestionForm($("question"));
/** @type {URLSearchParams | null} */
let visited = null;

/** @param {...(Node | string | undefined)} parts */
function signal(...parts) {
  $("label-signal").replaceChildren(...parts.filter((part) => part !== undefined));
  $("label-signal").hidden = !parts.length;
}

/** @param {Take | null} take */
function close(take) {
  player.close();
  timeline.open(null);
  update({ take, editor: null });
}

/** @param {number | null} share */
function showProgress(share) {
  if (share === null) signal("Opening.");
  else signal(`Finding the poses in the video: ${Math.round(100 * share)}%. You can work on other takes meanwhile.`, el("progress", { value: share }));
}

/** @param {Take} take */
async function open(take) {
  close(take);
  signal("Opening.");
  let outline;
  try {
    outline = await player.open(take, showProgress);
  } catch (error) {
    const { message, question } = refusal(error);
    signal(...(question ? [] : [message]));
    return questionForm.ask(take, question);
  }
  if (!outline) return;
  signal();
  /** @type {Editor} */
  const editor = new Editor(take, outline, player, () => editor === state.editor && update({ editor }));
  $("body").replaceChildren(...outline.bodies.map((body) => el("option", { value: body }, `Body ${body}`)));
  timeline.open(editor);
  update({ editor });
  editor.file.sync();
  goToAskedPlace();
}

function goToAskedPlace() {
  const { editor, query } = state;
  if (!editor || query === visited) return;
  visited = query;
  if (query.has("body")) editor.body = String(query.get("body"));
  if (query.has("at")) player.seek(Number(query.get("at")) || 0);
}

/** @param {TakeRef} wanted */
function sayGone(wanted) {
  close(null);
  const other = findTake(wanted) ?? state.project.takes.find((take) => take.name === wanted.name);
  const title = takeTitle(wanted.name);
  const link = other && el("a", { className: "button", href: labelLink(other) }, `Open ${takeTitle(other.name)}`);
  if (!other) signal(`${title} has been renamed or deleted. Choose a take from the list.`);
  else if (other.id === wanted.id) signal(`${title} has been renamed or deleted. Its recording is now in ${takeTitle(other.name)}.`, link);
  else signal(`${title} has been replaced or changed: that name now holds another recording.`, link);
}

on("view query project", ({ view, query, project, take: current }) => {
  if (view !== "label") return player.pause();
  const [name, id] = [query.get("take"), query.get("id")];
  const take = name
    ? project.takes.find((each) => each.name === name && (!id || each.id === id))
    : ((current && findTake(current)) ?? project.takes.at(-1));
  if (!take) {
    if (name) return sayGone({ name, id: id ?? "" });
    close(null);
    return signal("There is no take yet.", el("a", { className: "button", href: "#record" }, "Record one"));
  }
  // From here on the address holds on to this take, whatever happens to its name.
  if (!id) return location.replace(labelLink(take, Object.fromEntries([...query].filter(([key]) => key !== "take"))));
  if (isSame(take, current) && take.reading.version === current?.reading.version) goToAskedPlace();
  else open(take);
});

const labelAtPlayhead = () => state.editor?.labels.find((label) => label.start <= player.time && player.time < label.end);

function renderPlayhead() {
  const label = labelAtPlayhead();
  say($("label-now"), label?.label);
  if (label) $("label-now").style.setProperty("--colour", colourOf(label.label));
  $("play").textContent = player.playing ? "Pause" : "Play";
  $("playhead").textContent = state.editor ? `${clock(player.time, 2)} / ${clock(state.editor.duration)}` : "";
  timeline.redraw();
}

player.onchange = renderPlayhead;

// Someone who has panned away while it plays is left where they are.
player.onmove = (before, played) => {
  if (!played || timeline.shows(before)) timeline.reveal(player.time);
};

player.dress = (body) => {
  if (state.editor?.body && body !== state.editor.body) return { faint: true };
  const label = labelAtPlayhead();
  return { colour: label && colourOf(label.label) };
};

on("editor", ({ editor, take }) => {
  questionForm.ask(take, editor?.file.problem?.question);
  renderPlayhead();
  player.draw();
});

listenToPointer(timeline);
listenToKeys(timeline);

const lookAgain = () => state.view === "label" && !document.hidden && state.editor?.file.sync();
setInterval(lookAgain, LOOK_AGAIN_MS);
addEventListener("focus", lookAgain);
