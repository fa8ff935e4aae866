// @ts-check
// The pointer on the timeline: scrub, draw a label, move it, pull its edges, pan and zoom.

import { clamp } from "../dom.js";
import { ROWS } from "./timeline.js";

/**
 * @import { Editor } from "./editor.js"
 * @import { Draft, Timeline } from "./timeline.js"
 * @import { Label } from "../types.js"
 * @typedef {{ row: string, label?: Label, edge?: "start" | "end" }} Target
 * @typedef {Target & { editor: Editor, anchor: number, room: number[], over: boolean, x: number }} Drag
 */

const GRIP = 6;
// A click wobbles by a few pixels, and must not move a label.
const WOBBLE = 3;
// A dragged edge stops this many seconds short of the other, so that the label can still be seen and taken hold of.
const LEFT_OVER = 0.25;

/**
 * The row under the pointer, and the label and the edge of it, if any.
 * @type {(event: MouseEvent, timeline: Timeline, editor: Editor) => Target}
 */
function target({ offsetX: x, offsetY: y, shiftKey }, timeline, editor) {
  const [row] = Object.entries(ROWS).find(([, [, bottom]]) => y < bottom) ?? ["overview"];
  if (row !== "labels" && row !== "suggestions") return { row };
  if (row === "labels" && shiftKey) return { row };
  const { selected } = editor;
  const inRow = row === "labels" ? [...timeline.places].filter(([, [top, bottom]]) => top <= y && y < bottom).map(([label]) => label) : editor.suggestions;
  const distance = (/** @type {Label} */ label) => Math.max(timeline.x(label.start) - x, x - timeline.x(label.end), 0);
  const near = inRow.filter((label) => distance(label) < GRIP).sort((a, b) => distance(a) - distance(b));
  const label = near.find((each) => each === selected) ?? near.at(0);
  if (!label || row !== "labels") return { row, label };
  const [left, right] = [timeline.x(label.start), timeline.x(label.end)];
  const grip = Math.min(GRIP, (right - left) / 3);
  return { row, label, edge: x < left + grip ? "start" : x > right - grip ? "end" : undefined };
}

/**
 * The label that the drag makes with the pointer at `time`, and the time whose pose shows it best.
 * @type {(drag: Drag, time: number) => [Draft, number]}
 */
function drafted({ editor, label, edge, anchor, room: [low, high] }, time) {
  if (!label) {
    const to = clamp(time, low, high);
    return [{ label: editor.gesture ?? "", start: Math.min(anchor, to), end: Math.max(anchor, to) }, to];
  }
  const draft = { ...label, old: label };
  const [shift, length] = [time - anchor, label.end - label.start];
  const least = Math.min(LEFT_OVER, length);
  if (edge === "start") draft.start = clamp(label.start + shift, low, label.end - least);
  else if (edge === "end") draft.end = clamp(label.end + shift, label.start + least, high);
  else {
    draft.start = clamp(label.start + shift, low, high - length);
    draft.end = draft.start + length;
  }
  return [draft, draft[edge ?? "start"]];
}

/** @param {Timeline} timeline */
export function listenToPointer(timeline) {
  const { canvas } = timeline;
  /** @type {Drag | null} */
  let drag = null;

  /** @type {(drag: Drag, event: PointerEvent) => void} */
  function move(drag, { offsetX: x }) {
    if (drag.row === "overview") return timeline.look((x / canvas.clientWidth) * drag.editor.duration - timeline.span / 2);
    let shown = timeline.time(x);
    if (drag.row === "labels" && (timeline.draft || Math.abs(x - drag.x) > WOBBLE)) [timeline.draft, shown] = drafted(drag, shown);
    drag.editor.player.seek(clamp(shown, timeline.view.start, timeline.view.end));
  }

  canvas.onpointerdown = (event) => {
    // A field's change must reach the label that it was typed for, before the click selects another.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const { editor } = timeline;
    if (!editor || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const anchor = timeline.time(event.offsetX);
    const { row, label, edge } = target(event, timeline, editor);
    const over = event.shiftKey;
    drag = { editor, row, label, edge, anchor, over, room: editor.room(label ?? { start: anchor, end: anchor }, over), x: event.offsetX };
    if (row !== "overview") editor.player.pause();
    if (row === "labels" || row === "suggestions") editor.select(label);
    move(drag, event);
  };

  canvas.onpointermove = (event) => {
    if (!timeline.editor) return;
    if (drag?.editor === timeline.editor) return move(drag, event);
    const { row, label, edge } = target(event, timeline, timeline.editor);
    canvas.style.cursor = edge ? "ew-resize" : row === "labels" ? (label ? "grab" : "crosshair") : "pointer";
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const { draft } = timeline;
    if (draft && drag && event.type === "pointerup") {
      if (draft.old) drag.editor.edit({ start: draft.start, end: draft.end });
      else drag.editor.create(drag.anchor, draft.start < drag.anchor ? draft.start : draft.end, drag.over);
    }
    drag = timeline.draft = null;
    timeline.look(timeline.from);
  };

  canvas.ondblclick = (event) => {
    const label = timeline.editor && target(event, timeline, timeline.editor).label;
    if (label) timeline.editor?.player.play(label.start, label.end);
  };

  canvas.onwheel = (event) => {
    if (!timeline.editor) return;
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.look(timeline.time(event.deltaX || event.deltaY));
    } else timeline.zoom(Math.exp(clamp(event.deltaY, -120, 120) / 400), timeline.time(event.offsetX));
  };
}
