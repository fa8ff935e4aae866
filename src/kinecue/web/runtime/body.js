// @ts-check
// One body's way from frames to events: resampling, what is in view, and counting.

import { Decoder } from "./decoder.js";
import { JOIN } from "./pairs.js";
import { dot, range, sum } from "./poses.js";
/** @import { ActionEvent, Progress } from "../page/kinecue.js" */
/** @import { Mark, Thresholds } from "./decoder.js" */
/** @import { Pose, Row, Settings } from "./model.js" */
/** @import { Scorer, State } from "./scorer.js" */

/**
 * @typedef {{ settings: Settings, scorer: Scorer, levels: Thresholds, setGaps: number[], lastId: number,
 *   onProgress?: (message: Progress) => void }} Shared What the bodies of a stream have in common.
 */
/** @typedef {Map<number, ActionEvent>} Counts By score column, the end of the last repetition. */

/** @param {number} value @param {number} digits */
const rounded = (value, digits) => Number(value.toFixed(digits));

/** A row to which other groups' classes are background. @param {number[]} row @param {number[]} columns */
function only(row, columns) {
  const own = row.map((probability, column) => (columns.includes(column) ? probability : 0));
  return own.with(0, 1 - sum(own));
}

/** A body, or a pair of bodies, from its first frame until it is lost. */
export class Body {
  /** @type {State[]} */
  #states = [{}, {}];
  /** @type {Map<number, ActionEvent>} By score column. */
  #open = new Map();
  /** @type {Map<number, Set<number>>} By input tick, the score columns that rest on joints which were not seen. */
  #hidden = new Map();
  #hiddenTicks = 0;
  #ticks = 0;

  /** @param {string} name @param {number} time @param {Pose} pose @param {Shared} shared @param {Counts} counts */
  constructor(name, time, pose, shared, counts) {
    const { settings, levels } = shared;
    this.name = name;
    this.shared = shared;
    this.counts = counts;
    this.origin = time;
    /** When and where it was last seen, in the source's axes. */
    this.time = time;
    this.pose = pose;
    /** The last frame in the model's axes, with short drop-outs bridged, and when each coordinate was last seen. */
    this.last = { time, frame: pose, seen: new Float64Array(pose.length).fill(-Infinity) };
    this.stall = { time, poses: 0 };
    this.decoders = range(settings.groups.length || 1).map(() => new Decoder(settings, levels));
  }

  /** The evenly spaced ticks that a frame completes. @param {number} time @param {Pose} pose */
  resample(time, pose) {
    const { rate, constants } = this.shared.settings;
    const { SNAP, HOLD } = constants.resampler;
    const { time: then, frame: before, seen } = this.last;
    const frame = pose.map((x, i) => {
      if (Number.isNaN(x)) return time - seen[i] > HOLD ? NaN : before[i];
      seen[i] = time;
      return x;
    });
    const [position, ticks] = [(time - this.origin) * rate, /** @type {Pose[]} */ ([])];
    for (; this.#ticks <= position + SNAP; this.#ticks++) {
      const late = position - this.#ticks;
      const weight = Math.fround(1 - late / ((time - then) * rate));
      const blend = (/** @type {number} */ x, /** @type {number} */ i) =>
        Number.isNaN(before[i]) ? x : before[i] + Math.fround(Math.fround(x - before[i]) * weight);
      const tick = late > SNAP ? frame.map(blend) : frame;
      if (tick.includes(NaN)) this.#hide(tick);
      ticks.push(tick);
    }
    this.last = { time, frame, seen };
    return ticks;
  }

  /** @param {Pose} tick @param {number} time That of the frame which completed it. @param {boolean} real */
  async step(tick, time, real = true) {
    const { scorer, settings } = this.shared;
    const [late, present, progress] = await scorer.score(tick, this.#states);
    const [early, index] = [real ? present : null, this.decoders[0].tick + 1 + settings.delay];
    for (const column of this.#hidden.get(index) ?? []) {
      for (const row of early ? [late, early] : [late]) [row[0], row[column]] = [row[0] + row[column], 0];
    }
    this.#hidden.delete(index);
    const marks = this.decoders.flatMap((decoder, i) => {
      const group = settings.groups[i];
      if (!group) return decoder.feed([late, early, progress]);
      return decoder.feed([only(late, group), early && only(early, group), progress.slice(2 * i, 2 * i + 2)]);
    });
    return marks.flatMap((mark) => this.#tell(mark, time));
  }

  /** It is taken to stand still for the look-ahead, so that its last ticks get their scores. @param {number} time */
  async close(time) {
    const events = [];
    for (let i = 0; i < this.shared.settings.delay; i++)
      events.push(...(await this.step(this.last.frame, time, false)));
    return events.concat(this.decoders.flatMap((decoder) => decoder.close()).flatMap((mark) => this.#tell(mark, time)));
  }

  /** A filled-in joint must not fire an event. @param {Pose} tick */
  #hide(tick) {
    const { needs, shares, dims, delay, rate, classes, constants } = this.shared.settings;
    const seen = shares.map((_, joint) => Number(!Number.isNaN(tick[joint * dims])));
    const columns = needs.flatMap((need, i) =>
      dot(seen, need.movement) < need.least_movement || dot(seen, shares) < need.least_body ? [i + 1] : [],
    );
    if (!columns.length) return;
    for (let later = this.#ticks; later <= this.#ticks + delay; later++) {
      this.#hidden.set(later, new Set([...(this.#hidden.get(later) ?? []), ...columns]));
    }
    if (++this.#hiddenTicks === Math.round(constants.body.HIDDEN_FOR * rate)) {
      console.warn(`Too few joints are in view to detect ${columns.map((column) => classes[column - 1]).join(", ")}.`);
    }
  }

  /** A start or an end is returned. Progress goes to its callback. @param {Mark} mark @param {number} time */
  #tell(mark, time) {
    const { shared } = this;
    const seconds = (/** @type {number} */ tick) => rounded(this.origin + tick / shared.settings.rate, 6);
    const [start, value, opened] = [seconds(mark.start), rounded(mark.value, 3), this.#open.get(mark.column)];
    if (!opened) {
      const [body, partner] = shared.settings.pairs ? this.name.split(JOIN) : [this.name];
      const last = this.counts.get(mark.column);
      const pause = start - (last?.end ?? Infinity);
      const continues = last && -1 < pause && pause <= shared.setGaps[mark.column - 1];
      /** @type {ActionEvent} */
      const event = {
        type: "start",
        id: ++shared.lastId,
        label: shared.settings.classes[mark.column - 1],
        body,
        start,
        end: null,
        confidence: value,
        detected_at: time,
        ...(continues ? { set: last.set, count: last.count + 1 } : { set: (last?.set ?? 0) + 1, count: 1 }),
        ...(partner && { partner }),
      };
      this.#open.set(mark.column, event);
      return [{ ...event }];
    }
    if (mark.type === "progress") {
      const { id, label, body, partner } = opened;
      shared.onProgress?.({
        type: "progress",
        id,
        label,
        body,
        time: seconds(mark.fired),
        value,
        ...(partner && { partner }),
      });
      return [];
    }
    const seen = rounded(this.last.time, 6);
    const end = Math.min(seconds(mark.end), start < seen ? seen : Infinity);
    /** @type {ActionEvent} */
    const event = { ...opened, type: "end", start, end, confidence: value, ended_at: time };
    this.#open.delete(mark.column);
    this.counts.set(mark.column, event);
    return [{ ...event }];
  }
}
