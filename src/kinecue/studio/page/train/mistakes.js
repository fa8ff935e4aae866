// @ts-check
// The list of a model's mistakes. Clicking one plays it.

import { refusal } from "../api.js";
import { colourOf } from "../colours.js";
import { $, el, say } from "../dom.js";
import { Player } from "../player/player.js";
import { on } from "../state.js";
import { findTake, labelLink } from "../takes.js";
import { clock, named, plural, takeTitle } from "../ui/words.js";

/** @import { Mistake } from "../types.js" */

const AROUND_SECONDS = 1;
const MOST_MISTAKES = 500;
const KINDS = { miss: "Missed", "false event": "False", mistimed: "Mistimed" };
const player = new Player($("mistake-skeleton", HTMLCanvasElement));
/** @type {Mistake[]} */
let mistakes = [];
/** @type {Mistake | null} */
let playing = null;

/** @param {Mistake} mistake */
const title = ({ kind, label }) => `${KINDS[kind]} ${label}`;

const during = () => (playing && playing.start <= player.time && player.time < playing.end ? playing : null);

/** @param {string} text */
function stop(text) {
  player.close();
  playing = null;
  say($("mistake-signal"), text);
  $("mistake-now").hidden = true;
}

/** @param {Mistake} mistake */
async function play(mistake) {
  const take = findTake(mistake.take);
  stop(take ? "Opening." : `${takeTitle(mistake.take.name)} has been deleted or changed since this training.`);
  playing = mistake;
  render();
  $("mistake-skeleton").scrollIntoView({ block: "nearest" });
  try {
    if (!take || !(await player.open(take, () => {}))) return;
  } catch (error) {
    return say($("mistake-signal"), refusal(error).message);
  }
  say($("mistake-signal"), "");
  $("mistake-now").style.setProperty("--colour", colourOf(mistake.label));
  player.play(Math.max(0, mistake.start - AROUND_SECONDS), mistake.end + AROUND_SECONDS, true);
}

function render() {
  const button = (/** @type {Mistake} */ mistake) =>
    el(
      "button",
      { ariaCurrent: String(mistake === playing), onclick: () => play(mistake) },
      named(mistake.label, title(mistake)),
      el("small", {}, `${takeTitle((findTake(mistake.take) ?? mistake.take).name)} at ${clock(mistake.start, 1)}: ${mistake.cause}`),
    );
  $("mistakes").replaceChildren(...mistakes.slice(0, MOST_MISTAKES).map(button));
  const take = playing && findTake(playing.take);
  $("mistake-edit").hidden = !take;
  if (playing && take) $("mistake-edit", HTMLAnchorElement).href = labelLink(take, { at: String(playing.start), body: playing.body });
}

/** @param {Mistake[]} found */
export function showMistakes(found) {
  mistakes = found;
  const cut = mistakes.length > MOST_MISTAKES ? `, of which the first ${MOST_MISTAKES}` : "";
  $("mistakes-title").textContent = plural(mistakes.length, "mistake") + cut;
  $("mistakes-card").hidden = !mistakes.length;
  stop(mistakes.length ? "Click a mistake to play it." : "No mistakes on what was held out.");
  render();
}

player.onchange = () => {
  const mistake = during();
  say($("mistake-now"), mistake && title(mistake));
};

player.dress = (body) => (body === playing?.body ? { colour: during() ? colourOf(playing.label) : undefined } : { faint: true });

on("project", render);
on("view", () => player.pause());
