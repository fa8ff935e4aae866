// @ts-check
// A recording's frames. Only the parts near the playhead are fetched, so a take of hours opens like a short one.

import { bytes } from "../dom.js";

/** @import { Outline, Part } from "../types.js" */

const KEPT_PARTS = 24;

/**
 * The index of the last of the rising `times` at or before `time`.
 * @param {number[]} times
 * @param {number} time
 */
function before(times, time) {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time + 1e-4) low = middle;
    else high = middle;
  }
  return low;
}

export class Parts {
  #outline;
  #fetch;
  #onarrival;
  /** @type {Map<number, { times: number[], bodies: string[][], joints: Float32Array } | null>} */
  #held = new Map();

  /**
   * @param {Outline} outline
   * @param {(number: number) => Promise<Part>} fetch
   * @param {() => void} onarrival
   */
  constructor(outline, fetch, onarrival) {
    this.#outline = outline;
    this.#fetch = fetch;
    this.#onarrival = onarrival;
  }

  /**
   * The frame that shows at `time`, or null while it is on its way.
   * @param {number} time
   */
  frame(time) {
    const { parts, figure } = this.#outline;
    const number = before(parts, time);
    const part = this.#part(number);
    if (number + 1 < parts.length) this.#part(number + 1);
    if (!part) return null;
    const frame = before(part.times, time);
    const size = figure.joints.length * figure.dims;
    const slots = part.bodies[frame].map((body, slot, { length }) => {
      const first = (frame * length + slot) * size;
      return { body, joints: part.joints.subarray(first, first + size) };
    });
    return { time: part.times[frame], poses: slots.filter(({ body }) => body) };
  }

  /** @param {number} number */
  #part(number) {
    const held = this.#held;
    if (!held.has(number)) {
      held.set(number, null);
      if (held.size > KEPT_PARTS) held.delete([...held.keys()][0]);
      this.#fetch(number).then(
        (part) => {
          if (!held.has(number)) return;
          held.set(number, { ...part, joints: new Float32Array(bytes(part.joints).buffer) });
          this.#onarrival();
        },
        (error) => {
          setTimeout(() => held.delete(number), 2000);
          throw error;
        },
      );
    }
    return held.get(number);
  }
}
