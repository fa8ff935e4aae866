// @ts-check
// What labelling a take means, whether the pointer, a key or a button asks for it.

import { post } from "../api.js";
import { clamp } from "../dom.js";
import { toast } from "../ui/toasts.js";
import { keyOf, LabelFile } from "./file.js";
import { overlap, Suggestions } from "./suggestions.js";

/**
 * @import { Player } from "../player/player.js"
 * @import { Label, Outline, Span, TakeRef } from "../types.js"
 */

const SHORTEST = 0.05;

/** @type {(label: Label) => Label} */
const rounded = (label) => ({
  label: label.label,
  start: Math.round(label.start * 1000) / 1000,
  end: Math.round(label.end * 1000) / 1000,
  body: label.body,
  partner: label.partner,
});

/** Everything in it belongs to one opening of one take. */
export class Editor {
  /**
   * The gesture that new labels get.
   * @type {string | null}
   */
  gesture = null;
  /**
   * Where the keyboard has marked a new label's start.
   * @type {number | null}
   */
  mark = null;
  /** @type {string | null} */
  #body = null;
  #suggestions = new Suggestions([]);
  /** @type {Label | null | undefined} */
  #selected = null;

  /**
   * @param {TakeRef} take
   * @param {Outline} outline
   * @param {Player} player
   * @param {() => void} onchange
   */
  constructor(take, outline, player, onchange) {
    this.outline = outline;
    this.duration = outline.duration;
    this.player = player;
    this.onchange = onchange;
    this.file = LabelFile.of(take);
    this.file.onchange = onchange;
  }

  /** Whose labels are shown: at first, the body that has some. Empty where the take has one body. */
  get body() {
    const { bodies } = this.outline;
    if (bodies.length < 2) return "";
    if (this.file.exists !== null) this.#body ??= this.file.labels.find((label) => bodies.includes(label.body))?.body ?? bodies[0];
    return this.#body ?? bodies[0];
  }

  set body(body) {
    if (this.outline.bodies.includes(body)) this.#body = body;
    this.mark = null;
    this.select(null);
  }

  get labels() {
    return this.#ours(this.file.labels);
  }

  /** They are not saved until they are accepted. */
  get suggestions() {
    return this.#ours(this.#suggestions.open(this.file));
  }

  /** A label, a suggestion, or undefined. */
  get selected() {
    const wanted = this.#selected;
    if (!wanted) return undefined;
    const same = (/** @type {Label} */ label) => label.start === wanted.start && keyOf(label) === keyOf(wanted);
    return this.labels.find(same) ?? this.suggestions.find(same);
  }

  /** @param {Label | null} [label] */
  select(label) {
    this.#selected = label;
    this.onchange();
  }

  /**
   * A label that is out of sight cannot stay selected, or the next key would change it unseen.
   * @param {Span} view
   */
  see(view) {
    if (this.#selected && (this.#selected.end < view.start || this.#selected.start > view.end)) this.select(null);
  }

  /**
   * Select and play the next label or suggestion.
   * @param {1 | -1} direction
   */
  step(direction) {
    const from = this.selected?.start ?? this.player.time - direction * 1e-6;
    const all = [...this.labels, ...this.suggestions].sort((a, b) => direction * (a.start - b.start));
    const next = all.find((label) => direction * (label.start - from) > 0);
    if (!next) return;
    this.player.play(next.start, next.end);
    this.select(next);
  }

  /** Play the selected label, or else play or pause the take. */
  play() {
    const { selected } = this;
    if (selected) this.player.play(selected.start, selected.end);
    else this.player.toggle();
  }

  /**
   * The free stretch around a time or a label. Drawn `over` other gestures, only its own are in a new label's way.
   * @param {Span} span
   */
  room(span, over = false) {
    const others = this.#inTheWay(over).filter((label) => label !== span);
    return [
      others.reduce((low, label) => (label.end <= span.start + 1e-6 ? Math.max(low, label.end) : low), 0),
      others.reduce((high, label) => (label.start >= span.end - 1e-6 ? Math.min(high, label.start) : high), this.duration),
    ];
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  create(from, to, over = false) {
    if (!this.gesture) return toast("Name a gesture first, in the box above the timeline.");
    const [low, high] = this.room({ start: from, end: from }, over);
    const [start, end] = [from, clamp(to, low, high)].sort((a, b) => a - b);
    const label = rounded({ label: this.gesture, start, end, body: this.body });
    if (this.#inTheWay(over).some((other) => overlap(other, label))) return toast("That time has a label already.");
    if (end - start >= SHORTEST) this.file.change({ add: [label] });
    // Left selected, it would be renamed by choosing the gesture for the next one.
    this.select(null);
  }

  /**
   * Change the selected label, as far as its neighbours allow.
   * @param {Partial<Label>} fields
   */
  edit(fields) {
    const old = this.selected;
    if (!old) return;
    const [low, high] = this.room(old);
    const label = { ...old, ...fields };
    if ("start" in fields || "end" in fields) {
      [label.start, label.end] = [Math.max(label.start, low), Math.min(label.end, high)];
      if (label.end - label.start < SHORTEST - 1e-6) return toast("A label's start must stay before its end.");
    }
    this.#save([rounded(label)], old.offer ? [] : [old]);
  }

  /** Delete the selected label, or reject the selected suggestion. */
  remove() {
    const old = this.selected;
    if (old) this.file.change(old.offer ? { add: [{ ...old.offer, rejected: true }] } : { remove: [old] });
    this.select(null);
  }

  markStart() {
    this.mark = this.player.time;
    this.select(null);
  }

  markEnd() {
    if (this.mark === null) return toast("Press I where the gesture starts, then O where it ends.");
    const from = this.mark;
    this.mark = null;
    this.create(from, this.player.time);
    this.onchange();
  }

  async suggest() {
    /** @type {{ labels: Label[] }} */
    const { labels } = await post("take/suggest", this.file.take);
    this.#suggestions = new Suggestions(labels.map((label) => rounded({ ...label, body: this.body && label.body })));
    if (!this.suggestions.length) toast("The model finds nothing here that is not labelled or rejected already.");
    this.onchange();
  }

  forgetSuggestions() {
    this.#suggestions = new Suggestions([]);
    this.onchange();
  }

  /** @param {Label[]} suggestions */
  accept(suggestions) {
    if (suggestions.length) this.#save(suggestions.map(rounded), []);
  }

  acceptSelected() {
    this.accept(this.suggestions.filter((suggestion) => suggestion === this.selected));
  }

  /**
   * @param {Label[]} add
   * @param {Label[]} remove
   */
  #save(add, remove) {
    // Only a label that was selected is known to be in sight.
    this.#selected = add.length === 1 && this.selected ? add[0] : null;
    this.file.change({ add, remove });
    this.onchange();
  }

  /** @param {boolean} over */
  #inTheWay(over) {
    return this.labels.filter((label) => !over || label.label === this.gesture);
  }

  /** @param {Label[]} labels */
  #ours(labels) {
    const { body } = this;
    return body ? labels.filter((label) => !label.body || label.body === body || label.partner === body) : labels;
  }
}
