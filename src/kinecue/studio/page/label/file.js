// @ts-check
// One take's labels and rejected suggestions: undo, and saving each change at once without overwriting anyone else's.

import { get, post, refusal } from "../api.js";
import { isSame, refOf } from "../takes.js";
import { toast } from "../ui/toasts.js";
import { plural, takeTitle } from "../ui/words.js";

/**
 * @import { Refusal } from "../api.js"
 * @import { Label, TakeRef } from "../types.js"
 * @typedef {{ add: Label[], remove: Label[], background?: boolean }} Change
 */

// The server will never take this change, so sending it again is no use.
const UNFIT = 422;

/** @param {Label} mark */
export const keyOf = (mark) => JSON.stringify([mark.start, mark.end, mark.label, mark.body, mark.partner ?? "", !!mark.rejected]);

/** @type {(marks: Label[], gone: Label[]) => Label[]} */
function without(marks, gone) {
  const keys = new Set(gone.map(keyOf));
  return marks.filter((mark) => !keys.has(keyOf(mark)));
}

/** @type {(marks: Label[], change: Change) => Label[]} */
const applied = (marks, { add, remove }) =>
  [...without(marks, [...remove, ...add]), ...add].sort((a, b) => a.start - b.start || a.end - b.end);

/** @param {Change} change */
const reversed = ({ add, remove }) => ({ add: remove, remove: add });

/** @type {LabelFile[]} */
let files = [];

export class LabelFile {
  /**
   * By start: what the file holds, with the changes that are still on their way to it.
   * @type {Label[]}
   */
  labels = [];
  /** @type {Label[]} */
  rejected = [];
  /**
   * Whether the take has a labels file. Null until that is known.
   * @type {boolean | null}
   */
  exists = null;
  /** @type {Refusal | null} */
  problem = null;
  onchange = () => {};
  /** @type {Label[]} */
  #saved = [];
  /** @type {Change[]} */
  #unsaved = [];
  /** @type {Change[]} Only what was done in this tab. */
  #undo = [];
  /** @type {Change[]} */
  #redo = [];
  #busy = false;

  /** @param {TakeRef} take */
  constructor(take) {
    this.take = refOf(take);
  }

  /**
   * A take keeps its history, and goes on saving, while other takes are open.
   * @param {TakeRef} take
   */
  static of(take) {
    const file = files.find((other) => isSame(other.take, take)) ?? new LabelFile(take);
    if (!files.includes(file)) files.push(file);
    return file;
  }

  /** @param {TakeRef[]} takes */
  static forgetAllBut(takes) {
    files = files.filter((file) => file.unsaved || takes.some((take) => isSame(take, file.take)));
  }

  get unsaved() {
    return this.#unsaved.length;
  }

  get canUndo() {
    return this.#undo.length > 0;
  }

  get canRedo() {
    return this.#redo.length > 0;
  }

  /**
   * `background` keeps an empty file, which says that the take has no gestures.
   * @param {Partial<Change>} wanted
   */
  change({ add = [], remove = [], background }) {
    const change = { add: without(add, this.#marks), remove: without(remove, add), background };
    if (change.add.length || change.remove.length) {
      this.#undo.push(change);
      this.#redo = [];
    } else if (background === undefined) return;
    this.#send(change);
  }

  undo() {
    this.#travel(this.#undo, this.#redo);
  }

  redo() {
    this.#travel(this.#redo, this.#undo);
  }

  /** Save what is unsaved, or else see whether the file has changed. */
  async sync() {
    if (this.#busy) return;
    this.#busy = true;
    const change = this.#unsaved.at(0);
    try {
      const { labels, rejected } = await (change ? post("labels", { ...this.take, ...change }) : get("labels", this.take));
      if (change) this.#unsaved.shift();
      this.#accept([...(labels ?? []), ...rejected], change ? applied(this.#saved, change) : this.#saved);
      this.exists = labels !== null;
      this.problem = null;
    } catch (error) {
      const refused = refusal(error);
      if (change && refused.status === UNFIT) {
        this.#unsaved.shift();
        this.#undo = this.#undo.filter((other) => other !== change);
        toast(refused.message, "problem");
      } else this.problem = refused;
    }
    this.#busy = false;
    this.#show();
    if (this.unsaved) setTimeout(() => this.sync(), this.problem ? 2000 : 0);
  }

  get #marks() {
    return [...this.labels, ...this.rejected];
  }

  /**
   * What the file holds against what it should. Someone else's change is announced.
   * @param {Label[]} marks
   * @param {Label[]} expected
   */
  #accept(marks, expected) {
    const differences = [without(marks, expected), without(expected, marks)];
    const [add, remove] = differences.map((some) => some.filter((mark) => !mark.rejected));
    if ((add.length || remove.length) && this.exists !== null) {
      const what = `${plural(add.length, "label")} came and ${remove.length} went`;
      const back = { name: "Take that back", run: () => this.change(reversed({ add, remove })) };
      toast(`The labels of ${takeTitle(this.take.name)} were changed: ${what}.`, "note", back);
    }
    this.#saved = differences.some((some) => some.length) ? marks : expected;
  }

  /**
   * @param {Change[]} from
   * @param {Change[]} to
   */
  #travel(from, to) {
    const done = from.pop();
    if (!done) return;
    // Its old version would come back beside the other tab's new one.
    if (without(done.add, this.#marks).length) {
      toast("That label has been changed elsewhere since, so it stays as it is.");
      return this.onchange();
    }
    const change = reversed(done);
    to.push(change);
    this.#send(change);
  }

  /** @param {Change} change */
  #send(change) {
    this.#unsaved.push(change);
    this.#show();
    this.sync();
  }

  /** @type {Label[]} */
  #shown = [];

  #show() {
    const marks = this.#unsaved.reduce(applied, this.#saved);
    if (marks !== this.#shown) {
      this.#shown = marks;
      this.labels = marks.filter((mark) => !mark.rejected);
      this.rejected = marks.filter((mark) => mark.rejected);
    }
    this.onchange();
  }
}

addEventListener("beforeunload", (event) => {
  if (files.some((file) => file.unsaved)) event.preventDefault();
});
