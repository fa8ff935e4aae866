// @ts-check
// Drawing the timeline: a ruler, the labels over the body's movement, suggestions, and the whole take in small.

import { colourOf, theme } from "../colours.js";
import { bytes, clamp, oncePerFrame, surface } from "../dom.js";
import { clock } from "../ui/words.js";
import { stacked } from "./lanes.js";
import { overlap } from "./suggestions.js";

/**
 * @import { Editor } from "./editor.js"
 * @import { Label, Span } from "../types.js"
 * @typedef {Span & { label: string, old?: Label }} Draft
 * @typedef {CanvasRenderingContext2D} Context
 */

/** Each row's top and bottom, in pixels. */
export const ROWS = { ruler: [0, 26], labels: [26, 106], suggestions: [106, 138], overview: [138, 160] };
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const FIRST_SPAN = 40;

export class Timeline {
  /** @type {Editor | null} */
  editor = null;
  /** The seconds in view. */
  from = 0;
  span = 1;
  /** @type {Draft | null} A label as a drag would leave it, and the label that it would replace. */
  draft = null;
  redraw = oncePerFrame(() => this.#draw());
  /** @type {Uint8Array[]} */
  #curves = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(this.redraw).observe(canvas);
  }

  /** @param {Editor | null} editor */
  open(editor) {
    this.editor = editor;
    this.#curves = editor?.outline.curves.map(bytes) ?? [];
    this.draft = null;
    this.look(0, editor && editor.duration < 1.5 * FIRST_SPAN ? editor.duration : FIRST_SPAN);
  }

  get view() {
    return { start: this.from, end: this.from + this.span };
  }

  /** The labels in view, each with its top and bottom. */
  get places() {
    const { start, end } = this.view;
    return stacked(this.editor?.labels.filter((label) => label.end >= start && label.start <= end) ?? [], ROWS.labels);
  }

  /** @param {number} from */
  look(from, span = this.span) {
    this.span = this.#allowed(span);
    this.from = clamp(from, 0, Math.max(0, (this.editor?.duration ?? 0) - this.span));
    if (!this.draft) this.editor?.see(this.view);
    this.redraw();
  }

  /** @param {number} factor */
  zoom(factor, around = clamp(this.editor?.player.time ?? 0, this.view.start, this.view.end)) {
    const span = this.#allowed(this.span * factor);
    this.look(around - ((around - this.from) * span) / this.span, span);
  }

  /** @param {number} time */
  shows = (time) => this.view.start <= time && time <= this.view.end;

  /** @param {number} time */
  reveal(time) {
    if (!this.shows(time)) this.look(time - this.span * 0.1);
  }

  /** @param {number} time */
  x = (time) => ((time - this.from) / this.span) * this.canvas.clientWidth;
  /** @param {number} x */
  time = (x) => this.from + (x / this.canvas.clientWidth) * this.span;
  /** @param {number} span */
  #allowed = (span) => Math.min(Math.max(span, 1), this.editor?.duration || 1);

  #draw() {
    const [context, width] = surface(this.canvas);
    if (!this.editor || !width) return;
    const { editor, draft, view } = this;
    const { selected, suggestions, mark, gesture, player } = editor;
    context.textBaseline = "middle";
    this.#drawRuler(context, width);
    this.#drawCurve(context, width, editor);
    const shown = [...this.places];
    shown.forEach(([label, place], i) => {
      const clash = [shown[i - 1], shown[i + 1]].some((other) => other?.[0].label === label.label && overlap(label, other[0]));
      if (label !== draft?.old) this.#drawLabel(context, label, place, { selected: label === selected, clash });
    });
    for (const label of suggestions.filter((label) => overlap(label, view))) {
      this.#drawLabel(context, label, ROWS.suggestions, { selected: label === selected, dashed: true });
    }
    if (draft) this.#drawLabel(context, draft, ROWS.labels, { selected: true });
    if (mark !== null) {
      const [start, end] = [mark, player.time].sort((a, b) => a - b);
      this.#drawLabel(context, { label: gesture ?? "", start, end }, ROWS.labels, { dashed: true });
    }
    this.#drawOverview(context, width, editor);
    const x = clamp(this.x(player.time), -9, width + 9);
    context.fillStyle = theme("text");
    context.fillRect(x - 0.75, 0, 1.5, ROWS.suggestions[1]);
    context.fill(new Path2D(`M${x - 6} 0h12l-6 9z`));
  }

  /**
   * @param {Context} context
   * @param {number} width
   */
  #drawRuler(context, width) {
    const least = (80 / width) * this.span;
    const step = TICKS.find((tick) => tick >= least) ?? Math.ceil(least / 3600) * 3600;
    context.fillStyle = theme("raised");
    context.fillRect(0, 0, width, ROWS.ruler[1]);
    context.font = `11px ${theme("font")}`;
    for (let tick = Math.floor(this.from / step); tick * step < this.from + this.span; tick++) {
      const x = Math.round(this.x(tick * step));
      context.fillStyle = theme("line");
      context.fillRect(x, 0, 1, ROWS.suggestions[1]);
      context.fillStyle = theme("muted");
      context.fillText(clock(tick * step, step < 1 ? 1 : 0), x + 6, 14);
    }
  }

  /**
   * @param {Context} context
   * @param {number} width
   * @param {Editor} editor
   */
  #drawCurve(context, width, { body, duration, outline }) {
    const curve = this.#curves[Math.max(0, outline.bodies.indexOf(body))];
    if (!curve) return;
    const bottom = ROWS.labels[1] - 4;
    const bin = (/** @type {number} */ x) => clamp((this.time(x) / duration) * curve.length - 0.5, 0, curve.length - 1);
    context.beginPath();
    context.moveTo(0, bottom);
    for (let x = 0; x <= width + 1; x += 2) {
      const [first, share] = [Math.floor(bin(x)), bin(x) % 1];
      let value = curve[first] * (1 - share) + (curve[first + 1] ?? 0) * share;
      for (let i = first + 1, last = bin(x + 2) - 1; i < last; i++) value = Math.max(value, curve[i]);
      context.lineTo(x, bottom - 1 - (value / 255) * 46);
    }
    context.lineTo(width + 1, bottom);
    context.fillStyle = `${theme("muted")}55`;
    context.fill();
  }

  /**
   * @param {Context} context
   * @param {Draft} label
   * @param {number[]} row
   * @param {{ selected?: boolean, dashed?: boolean, clash?: boolean }} style
   */
  #drawLabel(context, label, [top, bottom], { selected, dashed, clash }) {
    const left = Math.max(this.x(label.start), -9);
    const width = Math.max(Math.min(this.x(label.end), this.canvas.clientWidth + 9) - left, 1.5);
    const colour = colourOf(label.label);
    context.save();
    context.beginPath();
    context.roundRect(left + 0.5, top + 4, width - 1, bottom - top - 8, 5);
    context.fillStyle = colour + (selected ? "66" : dashed ? "1c" : "38");
    context.fill();
    context.strokeStyle = clash ? theme("bad") : selected ? theme("text") : colour;
    context.lineWidth = selected || clash ? 2 : 1;
    context.setLineDash(dashed ? [4, 3] : []);
    context.stroke();
    if (width > 22) {
      context.clip();
      context.fillStyle = selected ? theme("text") : colour;
      context.font = `600 11px ${theme("font")}`;
      context.fillText(label.label, Math.max(left, 0) + 5, top + 16);
    }
    context.restore();
  }

  /**
   * @param {Context} context
   * @param {number} width
   * @param {Editor} editor
   */
  #drawOverview(context, width, editor) {
    const [top, bottom] = ROWS.overview;
    const scale = width / (editor.duration || 1);
    context.fillStyle = theme("raised");
    context.fillRect(0, top, width, bottom - top);
    let drawnTo = -1;
    for (const { label, start, end } of editor.labels) {
      if (end * scale < drawnTo) continue;
      drawnTo = Math.max(end * scale, start * scale + 1);
      context.fillStyle = colourOf(label);
      context.fillRect(start * scale, top + 8, drawnTo - start * scale, 6);
    }
    context.beginPath();
    context.roundRect(this.from * scale + 1, top + 2, Math.max(this.span * scale - 2, 4), bottom - top - 4, 4);
    context.fillStyle = `${theme("text")}14`;
    context.strokeStyle = theme("muted");
    context.lineWidth = 1;
    context.fill();
    context.stroke();
  }
}
