// The pointer on the timeline: scrub, draw a label, move it, pull its edges, pan and zoom.

import { clamp } from "./dom.js";
import { SHORTEST } from "./editor.js";
import { ROWS } from "./timeline.js";

const GRIP = 6;
// A click wobbles by a few pixels, and must not move a label.
const WOBBLE = 3;

export function listenToPointer(timeline) {
  const { canvas } = timeline;
  let drag = null;

  /** The row under the pointer, and the label and the edge of it, if any. */
  function target({ offsetX: x, offsetY: y }) {
    const row = Object.keys(ROWS).find((name) => y < ROWS[name][1]) ?? "overview";
    const { selected } = timeline.editor;
    const distance = (label) => Math.max(timeline.x(label.start) - x, x - timeline.x(label.end), 0);
    const near = (timeline.editor[row] ?? []).filter((label) => distance(label) < GRIP);
    const label = near.includes(selected) ? selected : near.sort((a, b) => distance(a) - distance(b))[0];
    if (!label || row !== "labels") return { row, label };
    const [left, right] = [timeline.x(label.start), timeline.x(label.end)];
    const grip = Math.min(GRIP, (right - left) / 3);
    return { row, label, edge: x < left + grip ? "start" : x > right - grip ? "end" : null };
  }

  /** The label that the drag makes with the pointer at `time`, and the time whose pose shows it best. */
  function drafted(time) {
    const { label, edge, anchor, room } = drag;
    const [low, high] = room;
    if (!label) {
      const to = clamp(time, low, high);
      return [{ label: timeline.editor.gesture ?? "", start: Math.min(anchor, to), end: Math.max(anchor, to) }, to];
    }
    const draft = { ...label, old: label };
    const shift = time - anchor;
    if (edge === "start") draft.start = clamp(label.start + shift, low, label.end - SHORTEST);
    else if (edge === "end") draft.end = clamp(label.end + shift, label.start + SHORTEST, high);
    else {
      draft.start = clamp(label.start + shift, low, high - (label.end - label.start));
      draft.end = draft.start + label.end - label.start;
    }
    return [draft, draft[edge ?? "start"]];
  }

  function move(event) {
    const { editor } = timeline;
    const time = timeline.time(event.offsetX);
    if (drag.row === "overview") {
      timeline.look((event.offsetX / canvas.clientWidth) * editor.duration - timeline.span / 2);
    } else if (drag.row === "labels" && (timeline.draft || Math.abs(event.offsetX - drag.x) > WOBBLE)) {
      const [draft, shown] = drafted(time);
      timeline.draft = draft;
      editor.player.seek(clamp(shown, timeline.from, timeline.from + timeline.span));
    } else editor.player.seek(clamp(time, timeline.from, timeline.from + timeline.span));
  }

  canvas.onpointerdown = (event) => {
    const { editor } = timeline;
    if (!editor || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const anchor = timeline.time(event.offsetX);
    const { row, label, edge } = target(event);
    const room = editor.room(label ?? { start: anchor, end: anchor }, label);
    drag = { row, label, edge, anchor, room, x: event.offsetX };
    if (row !== "overview") editor.player.pause();
    if (row === "labels" || row === "suggestions") editor.select(label);
    move(event);
  };

  canvas.onpointermove = (event) => {
    if (!timeline.editor) return;
    if (drag) return move(event);
    const { row, label, edge } = target(event);
    canvas.style.cursor = edge ? "ew-resize" : row === "labels" ? (label ? "grab" : "crosshair") : "pointer";
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const { draft, editor } = timeline;
    if (draft && editor && event.type === "pointerup") {
      if (draft.old) editor.edit({ start: draft.start, end: draft.end });
      else editor.create(drag.anchor, draft.start < drag.anchor ? draft.start : draft.end);
    }
    drag = timeline.draft = null;
    timeline.redraw();
  };

  canvas.ondblclick = (event) => {
    const label = timeline.editor && target(event).label;
    if (label) timeline.editor.player.play(label.start, label.end);
  };

  canvas.onwheel = (event) => {
    if (!timeline.editor) return;
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.look(timeline.time(event.deltaX || event.deltaY));
    } else timeline.zoom(Math.exp(clamp(event.deltaY, -120, 120) / 400), timeline.time(event.offsetX));
  };
}
