// One take's labels: undo, and saving each change at once without overwriting anyone else's.

import { get, post } from "./api.js";
import { plural, takeTitle, toast } from "./dom.js";

// The server will never take this change, so sending it again is no use.
const UNFIT = 422;

export const keyOf = (label) => JSON.stringify([label.start, label.end, label.label, label.body]);

function without(labels, gone) {
  const keys = new Set(gone.map(keyOf));
  return labels.filter((label) => !keys.has(keyOf(label)));
}

const applied = (labels, { add, remove }) =>
  [...without(labels, [...remove, ...add]), ...add].sort((a, b) => a.start - b.start || a.end - b.end);

const reversed = ({ add, remove }) => ({ add: remove, remove: add });

const files = new Map();

export class LabelFile {
  /** By start: what the file holds, with the changes that are still on their way to it. */
  labels = [];
  /** Whether the take has a labels file. Null until that is known. */
  exists = null;
  problem = null;
  onchange = () => {};
  #saved = [];
  #unsaved = [];
  #undo = [];
  #redo = [];
  #busy = false;

  /** A take keeps its history, and goes on saving, while other takes are open. */
  static of(name) {
    if (!files.has(name)) files.set(name, Object.assign(new LabelFile(), { name }));
    return files.get(name);
  }

  /** A take that is renamed or deleted leaves nothing behind for a later one of the same name. */
  static forgetAllBut(takes) {
    for (const [name, file] of files) {
      const version = takes.find((take) => take.name === name)?.version;
      file.version ??= version;
      if ((!version || version !== file.version) && !file.unsaved) files.delete(name);
    }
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

  /** `background` keeps an empty file, which says that the take has no gestures. */
  change({ add = [], remove = [], background = false }) {
    const change = { add: without(add, this.labels), remove: without(remove, add), background };
    if (change.add.length || change.remove.length) {
      this.#undo.push(change);
      this.#redo = [];
    } else if (this.labels.length) return;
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
    const change = this.#unsaved[0];
    try {
      const { name } = this;
      const { labels } = await (change ? post("labels", { name, ...change }) : get("labels", { name }));
      if (change) this.#unsaved.shift();
      this.#take(labels, change ? applied(this.#saved, change) : this.#saved);
      this.problem = null;
    } catch (error) {
      if (error.status === UNFIT) {
        this.#unsaved.shift();
        this.#undo = this.#undo.filter((other) => other !== change);
        toast(error.message, "problem");
      } else this.problem = error.message;
    }
    this.#busy = false;
    this.#show();
    if (this.unsaved) setTimeout(() => this.sync(), this.problem ? 2000 : 0);
  }

  /** What the file holds against what it should. Someone else's change is announced, and can be undone like any other. */
  #take(labels, expected) {
    const outside = { add: without(labels ?? [], expected), remove: without(expected, labels ?? []) };
    const changed = outside.add.length || outside.remove.length;
    if (changed && this.exists !== null) {
      this.#undo.push(outside);
      this.#redo = [];
      const what = `${plural(outside.add.length, "label")} came and ${outside.remove.length} went`;
      toast(`${takeTitle(this.name)} was changed elsewhere: ${what}. Undo takes that back.`);
    }
    this.#saved = changed ? (labels ?? []) : expected;
    this.exists = labels !== null;
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(reversed(from.pop()));
    this.#send(to.at(-1));
  }

  #send(change) {
    this.#unsaved.push(change);
    this.#show();
    this.sync();
  }

  #show() {
    this.labels = this.#unsaved.reduce(applied, this.#saved);
    this.onchange();
  }
}

addEventListener("beforeunload", (event) => {
  if ([...files.values()].some((file) => file.unsaved)) event.preventDefault();
});
