// @ts-check
// Mending the model while watching it: the last seconds are shown, and saved as a take with the right label.

import { post } from "../api.js";
import { colourOf } from "../colours.js";
import { $, el } from "../dom.js";
import { Player } from "../player/player.js";
import { gestureCounts, refreshProject, state, update } from "../state.js";
import { Form } from "../ui/forms.js";
import { named } from "../ui/words.js";
import { offerRetraining } from "./retraining.js";

/**
 * @import { Label, LiveEvent, Outline, Part, Span } from "../types.js"
 * @typedef {{ id: number, outline: Outline, parts: Part[], shown: Label, span: Label, spans: Label[] }} Clip
 */

const SHORTEST = 0.2;
const dialog = $("correction-dialog", HTMLDialogElement);
const form = new Form("correction-form");
const player = new Player($("correction-skeleton", HTMLCanvasElement));
const { start, end } = form.fields;
/** @type {Clip | null} */
let clip = null;
let body = "";
/** @type {LiveEvent | null} */
let wrong = null;

function playSpan() {
  const ago = (/** @type {HTMLInputElement} */ field) => `${((clip?.outline.duration ?? 0) - +field.value).toFixed(1)} s ago`;
  $("correction-start").textContent = ago(start);
  $("correction-end").textContent = ago(end);
  player.play(+start.value, +end.value, true);
}

/** @param {Span} span */
function showSpan(span) {
  [start.value, end.value] = [String(span.start), String(span.end)];
  playSpan();
}

/** @param {LiveEvent | null} event The one that was wrong, or null for a gesture that got none. */
export async function correct(event) {
  /** @type {Clip} */
  const held = (clip = await post("correction/hold", { event: event?.id }));
  wrong = event;
  const known = [...gestureCounts().keys()];
  const gestures = (known.length ? known : state.model.classes).filter((name) => name !== event?.label);
  /** @type {(value: string, text: Node | string) => HTMLElement} */
  const choice = (value, text) => {
    const checked = event ? !value : gestures.length === 1;
    return el("label", {}, el("input", { type: "radio", name: "label", value, checked, required: true }), text);
  };
  $("correction-title").textContent = event ? `That was no ${event.label}. What was it?` : "Which gesture was missed?";
  $("correction-choices").replaceChildren(...(event ? [choice("", "No gesture")] : []), ...gestures.map((name) => choice(name, named(name))));
  $("correction-span").hidden = !!event;
  start.max = end.max = String(held.outline.duration);
  form.complain("");
  dialog.showModal();
  player.load(held.outline, async (number) => held.parts[number]);
  showLikeliest();
}

function showLikeliest() {
  const { label } = form.values;
  if (!clip) return;
  const span = label ? (clip.spans.find((each) => each.label === label) ?? clip.span) : clip.shown;
  body = span.body;
  showSpan(span);
}

$("correction-choices").onchange = showLikeliest;
start.oninput = () => showSpan({ start: Math.min(+start.value, +end.value - SHORTEST), end: +end.value });
end.oninput = () => showSpan({ start: +start.value, end: Math.max(+end.value, +start.value + SHORTEST) });
dialog.onclose = () => player.close();
player.dress = (drawn) => (drawn === body ? { colour: form.values.label ? colourOf(form.values.label) : undefined } : { faint: true });

form.onSubmit(async (values) => {
  const take = await post("correction/save", { ...values, body, id: clip?.id });
  await refreshProject();
  if (wrong) update({ corrected: [...state.corrected, wrong.id] });
  dialog.close();
  offerRetraining(take);
});
