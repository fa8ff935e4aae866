// @ts-check
// The latest events, each with a way to say that it was wrong.

import { $, el } from "../dom.js";
import { on, update } from "../state.js";
import { named, seconds } from "../ui/words.js";
import { correct } from "./correction.js";

/** @import { LiveEvent } from "../types.js" */

/**
 * At a gesture's end its start is known better, so a short one's delay may be corrected, but not to below nothing.
 * @param {LiveEvent} event
 */
export const delay = (event) => Math.max(0, event.detected_at - event.start);

/** @type {Record<string, (event: LiveEvent) => string>} By the column's heading. */
const COLUMNS = {
  Count: ({ count }) => String(count),
  Lasted: ({ start, end }) => (end === null ? "now" : seconds(end - start)),
  Sure: ({ confidence }) => `${Math.round(100 * confidence)}%`,
  Delay: (event) => seconds(delay(event)),
};

/** @type {Map<number, { row: HTMLElement, shown: string }>} A row that is built anew would lose a click on its way. */
const rows = new Map();

/** @type {(event: LiveEvent, several: boolean, correctable: boolean, saved: boolean) => HTMLElement} */
const rowOf = (event, several, correctable, saved) =>
  el(
    "tr",
    {},
    el("td", {}, named(event.label, event.label + (several ? ` (${[event.body, event.partner].filter(Boolean).join(", ")})` : ""))),
    ...Object.values(COLUMNS).map((cell) => el("td", {}, cell(event))),
    el("td", {}, saved ? el("small", {}, "Corrected") : correctable && el("button", { onclick: () => correct(event) }, "That was wrong")),
  );

$("events-head").replaceChildren(...["Gesture", ...Object.keys(COLUMNS), ""].map((heading) => el("th", {}, heading)));
$("missed").onclick = () => correct(null);

// A studio that is started again numbers its events from 1.
on("connected", () => update({ corrected: [] }));

on("events model corrected", ({ events, model, poses, corrected }) => {
  const several = poses.length > 1;
  // A correction holds one body, from which a model of pairs can learn nothing.
  const own = !!model.name && !model.problem && !model.pairs;
  for (const event of events.toReversed()) {
    const saved = corrected.includes(event.id);
    const [old, shown] = [rows.get(event.id), JSON.stringify([event, several, own, saved])];
    if (old?.shown === shown) continue;
    const row = rowOf(event, several, own && event.kept && event.type === "end", saved);
    if (old) old.row.replaceWith(row);
    else $("events").prepend(row);
    rows.set(event.id, { row, shown });
  }
  for (const [id, { row }] of rows) if (!events.some((event) => event.id === id) && rows.delete(id)) row.remove();
  $("missed").hidden = !own;
});
