// What labelling a take means, whether the pointer, a key or a button asks for it.

import { post } from "./api.js";
import { clamp, toast } from "./dom.js";
import { keyOf, LabelFile } from "./label-file.js";

export const SHORTEST = 0.05;

const rounded = (label) => ({
  label: label.label,
  start: Math.round(label.start * 1000) / 1000,
  end: Math.round(label.end * 1000) / 1000,
  body: label.body,
});

export const overlap = (a, b) => Math.min(a.end, b.end) - Math.max(a.start, b.start) > 1e-6;

/** The part of a model's `offer` that no label covers. Null if that is less than half of it. */
function trimmed(offer, labels) {
  const part = { ...offer, offer };
  for (const label of labels) {
    if (!overlap(label, part) || (label.body && offer.body && label.body !== offer.body)) continue;
    if (label.start - part.start > part.end - label.end) part.end = label.start;
    else part.start = label.end;
  }
  return part.end - part.start >= (offer.end - offer.start) / 2 ? part : null;
}

export class Editor {
  /** The gesture that new labels get. */
  gesture = null;
  /** Where the keyboard has marked a new label's start. */
  mark = null;
  /** Whose labels are shown. Empty where the take has one body. */
  body;
  #offered = [];
  #selected = null;

  constructor(player, onchange) {
    this.player = player;
    this.onchange = onchange;
    this.file = LabelFile.of(player.name);
    this.file.onchange = onchange;
    this.duration = player.outline.duration;
    this.body = player.outline.bodies.length > 1 ? player.outline.bodies[0] : "";
  }

  get labels() {
    return this.#ours(this.file.labels);
  }

  /** The model's detections that no label covers yet. They are not saved until they are accepted. */
  get suggestions() {
    return this.#ours(this.#stillOffered());
  }

  /** A label, a suggestion, or undefined. */
  get selected() {
    const start = this.#selected?.start;
    const same = (label) => label.start === start && keyOf(label) === keyOf(this.#selected);
    return this.labels.find(same) ?? this.suggestions.find(same);
  }

  select(label) {
    this.#selected = label;
    this.onchange();
  }

  /** Select and play the next label or suggestion in a direction. */
  step(direction) {
    const from = this.selected?.start ?? this.player.time - direction * 1e-6;
    const all = [...this.labels, ...this.suggestions].sort((a, b) => direction * (a.start - b.start));
    const next = all.find((label) => direction * (label.start - from) > 0);
    if (!next) return;
    this.select(next);
    this.player.play(next.start, next.end);
  }

  /** The free stretch around a time or a label, since a body does one thing at a time. */
  room({ start, end }, own) {
    const others = this.labels.filter((label) => label !== own);
    return [
      others.reduce((low, label) => (label.end <= start + 1e-6 ? Math.max(low, label.end) : low), 0),
      others.reduce((high, label) => (label.start >= end - 1e-6 ? Math.min(high, label.start) : high), this.duration),
    ];
  }

  create(from, to) {
    if (!this.gesture) return toast("Name a gesture first, in the box above the timeline.");
    const [low, high] = this.room({ start: from, end: from });
    const [start, end] = [from, clamp(to, low, high)].sort((a, b) => a - b);
    const label = rounded({ label: this.gesture, start, end, body: this.body });
    if (this.labels.some((other) => overlap(other, label))) return toast("That time has a label already.");
    if (end - start >= SHORTEST) this.file.change({ add: [label] });
    // Left selected, it would be renamed by choosing the gesture for the next one.
    this.select(null);
  }

  /** Change the selected label, as far as its neighbours allow. */
  edit(fields) {
    const old = this.selected;
    if (!old) return;
    const [low, high] = this.room(old, old);
    const label = { ...old, ...fields };
    if ("start" in fields) label.start = clamp(label.start, low, label.end - SHORTEST);
    if ("end" in fields) label.end = clamp(label.end, label.start + SHORTEST, high);
    this.#save([rounded(label)], old.offer ? [] : [old]);
  }

  remove() {
    const old = this.selected;
    if (old?.offer) this.#offered = this.#offered.filter((offer) => offer !== old.offer);
    else if (old) this.file.change({ remove: [old] });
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
    const { labels } = await post("take/suggest", { name: this.file.name });
    this.#offered = labels.map((label) => rounded({ ...label, body: this.body && label.body }));
    if (!this.suggestions.length) toast("The model finds nothing here that is not labelled already.");
    this.onchange();
  }

  accept(suggestions) {
    if (suggestions.length) this.#save(suggestions.map(rounded), []);
  }

  #save(add, remove) {
    this.#selected = add.length === 1 ? add[0] : null;
    this.file.change({ add, remove });
    this.onchange();
  }

  #ours(labels) {
    return this.body ? labels.filter((label) => !label.body || label.body === this.body) : labels;
  }

  // Worked out once for each state of the labels, since a long take has thousands of both.
  #free = {};

  #stillOffered() {
    const [labels, offered] = [this.file.labels, this.#offered];
    if (this.#free.labels !== labels || this.#free.offered !== offered) {
      this.#free = { labels, offered, left: offered.map((offer) => trimmed(offer, labels)).filter(Boolean) };
    }
    return this.#free.left;
  }
}
