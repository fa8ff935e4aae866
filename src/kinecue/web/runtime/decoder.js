// @ts-check
// From scores to the starts and ends of actions, in ticks.

import { KinecueError } from "./model.js";
/** @import { Row, Settings } from "./model.js" */

/**
 * @typedef {{ type: "start" | "progress" | "end", column: number, start: number, end: number, value: number,
 *   fired: number }} Mark `value` is the confidence or the progress, and `fired` the input tick that caused it.
 */
/** @typedef {ReturnType<typeof thresholds>} Thresholds */

/** By score column. @param {Settings} settings @param {number | Record<string, number>} sensitivity */
export function thresholds({ classes, decoder }, sensitivity) {
  const chosen = new Map(Object.entries(typeof sensitivity === "object" ? sensitivity : { "*": sensitivity }));
  for (const [name, value] of chosen) {
    if (name !== "*" && !classes.includes(name)) {
      throw new KinecueError(`sensitivity: the model has no class ${name}. It has ${classes.join(", ")}.`);
    }
    if (!(Math.abs(value) <= 1)) throw new KinecueError(`sensitivity lies between -1 and 1, not ${value}.`);
  }
  const odds = classes.map((name) => Math.exp(2.5 * (chosen.get(name) ?? chosen.get("*") ?? 0)));
  const [late, early] = [decoder.threshold, decoder.early_threshold].map((p) => odds.map((o) => p / (p + (1 - p) * o)));
  const levels = late.map((threshold) => Math.min(decoder.membership, 0.9 * threshold));
  const floors = { floor: Math.min(...levels), earlyFloor: Math.min(...early) };
  return { late: [1, ...late], early: [1, ...early], membership: [0, ...levels], ...floors };
}

/** A running sum of how far one class's probability exceeds its threshold, in ticks of certainty. */
class Evidence {
  column = 0;
  since = 0;
  total = 0;

  /** @param {number[]} row @param {number[]} levels @param {number} tick */
  add(row, levels, tick) {
    const gain = (/** @type {number} */ column) => (row[column] - levels[column]) / (1 - levels[column]);
    const best = row.indexOf(Math.max(...row.slice(1)), 1);
    if (best !== this.column && gain(best) > 0) this.total = 0;
    if (!this.total) [this.column, this.since] = [best, tick];
    this.total = Math.max(0, this.total + gain(this.column));
  }
}

/** One body's open action in one group of classes, if any. */
export class Decoder {
  late = new Evidence();
  early = new Evidence();
  between = false;
  column = 0;
  runStart = 0;
  runSum = 0;
  start = 0;
  end = 0;
  holdUntil = 0;
  count = 0;
  best = 0;
  confidence = 0;
  mass = 0;
  progress = 0;
  shown = 0;

  /** @param {Settings} settings @param {Thresholds} levels */
  constructor(settings, levels) {
    this.settings = settings;
    this.levels = levels;
    this.tick = -1 - settings.delay;
  }

  /** @param {Row} scores @returns {Mark[]} */
  feed([row, present, progress]) {
    const { late, early, levels, settings } = this;
    const { needed, begun } = settings.decoder;
    const [tick, progressNow] = [++this.tick, progress[progress.length - 1]];
    if (this.column) {
      const ended = tick >= 0 && this.#follow(row, progress[0]);
      return ended ? [ended] : present ? this.#show(present[this.column], progressNow) : [];
    }
    if (tick >= 0 && (row[0] < 1 - levels.floor || this.runSum)) {
      this.#watch(row);
      this.between &&= this.runSum > 0 && progressNow < begun;
      if (this.between) return [];
      if (late.total && late.total >= needed[late.column]) return [this.#open(late, tick, row)];
    }
    if (present && (present[0] < 1 - levels.earlyFloor || early.total)) {
      early.add(present, levels.early, tick + settings.delay);
      if (early.total && early.total >= needed[early.column])
        return [this.#open(early, tick + settings.delay, present)];
    }
    return [];
  }

  close() {
    if (!this.column) return [];
    this.end = Math.min(this.end, this.tick + 1);
    this.start = Math.min(this.start, this.end - 1);
    return [this.#finish()];
  }

  /** @param {number[]} row */
  #watch(row) {
    if (!this.runSum) [this.runStart, this.mass, this.count] = [this.tick, 0, 0];
    this.runSum = Math.max(0, this.runSum + 1 - row[0] - this.levels.floor);
    this.late.add(row, this.levels.late, this.tick);
    if (!this.runSum) this.late.total = 0;
  }

  /** @param {Evidence} evidence @param {number} seenAt @param {number[]} row */
  #open({ column, since }, seenAt, row) {
    this.runStart = Math.max(this.runStart, Math.min(this.tick, since - this.settings.decoder.reach[column]));
    this.start = this.runSum ? this.runStart : since;
    [this.column, this.end, this.holdUntil] = [column, seenAt + 1, seenAt];
    [this.confidence, this.best] = [row[column], this.runSum];
    this.progress = this.mass = this.count = this.late.total = this.early.total = this.shown = 0;
    return this.#mark("start", this.confidence);
  }

  /** The end, if this tick brings it. @param {number[]} row @param {number} progress */
  #follow(row, progress) {
    const { tick, column, settings } = this;
    const [probability, level, held] = [row[column], this.levels.membership[column], tick <= this.holdUntil];
    const { LATE, RESTART } = settings.constants.decoder;
    if (probability > level && !held) {
      if (progress > this.progress) this.progress = progress;
      else if (progress < RESTART && this.progress > LATE) {
        const mark = this.#finish();
        this.#watch(row);
        this.between = this.runSum > 0;
        return mark;
      }
    }
    if (held && !this.runSum) [this.runStart, this.best, this.mass, this.count] = [tick, 0, 0, 0];
    this.runSum = held ? Math.max(0, this.runSum + 1 - row[0] - level) : this.runSum + (probability - level);
    this.mass += probability;
    this.count += 1;
    if (this.runSum > this.best) {
      [this.best, this.start, this.end, this.confidence] = [
        this.runSum,
        this.runStart,
        tick + 1,
        this.mass / this.count,
      ];
    } else if (!held && this.best - this.runSum >= settings.decoder.gap[column] * level) {
      const mark = this.#finish();
      this.#watch(row);
      if (this.runSum && row[0] < level) this.runStart = mark.end;
      return mark;
    }
    return null;
  }

  /** @param {number} probability @param {number} progress */
  #show(probability, progress) {
    const { RESTART, WOBBLE, FALLING } = this.settings.constants.decoder;
    const fall = this.shown - progress;
    if (probability > this.levels.membership[this.column] && !(progress >= RESTART && fall > 0 && fall < WOBBLE)) {
      this.shown = progress;
      if (fall > FALLING) return [];
    }
    return [this.#mark("progress", this.shown)];
  }

  #finish() {
    const mark = this.#mark("end", this.confidence);
    this.column = this.runSum = 0;
    return mark;
  }

  /** @param {Mark["type"]} type @param {number} value @returns {Mark} */
  #mark(type, value) {
    return {
      type,
      column: this.column,
      start: this.start,
      end: this.end,
      value,
      fired: this.tick + this.settings.delay,
    };
  }
}
