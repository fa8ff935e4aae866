// @ts-check
// What is being done now, large enough to read from across a room: each gesture with its count and its progress.

import { colourOf } from "../colours.js";
import { $, el } from "../dom.js";
import { on } from "../state.js";

const MOST = 4;
/** @type {Map<number, HTMLProgressElement>} By event. */
let bars = new Map();

on("events", ({ events }) => {
  const open = events.filter((event) => event.type === "start").slice(0, MOST);
  bars = new Map(open.map(({ id }) => [id, el("progress", { value: 0, hidden: true, colour: "var(--page)" })]));
  const badges = open.map(({ id, label, count }) =>
    el("div", { className: "now", colour: colourOf(label) }, label, count > 1 && el("small", {}, ` ×${count}`), bars.get(id)),
  );
  $("live-now").replaceChildren(...badges);
});

on("events progress", ({ progress }) => {
  for (const [id, bar] of bars) Object.assign(bar, { hidden: !(id in progress), value: progress[id] ?? 0 });
});
