// Playing a take. Only the parts near the playhead are fetched, so a take of hours opens like a short one.

import { get } from "./api.js";
import { bytes, clamp } from "./dom.js";
import { Skeleton } from "./skeleton.js";

const KEPT_PARTS = 24;

/** The index of the last of the rising `times` at or before `time`. */
function before(times, time) {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time + 1e-4) low = middle;
    else high = middle;
  }
  return low;
}

export class Player {
  name = null;
  outline = null;
  time = 0;
  speed = 1;
  /** Called whenever the time, or whether it is playing, changes. */
  onchange = () => {};
  /** How a body looks just now: what `Skeleton.show` takes besides its joints. */
  dress = () => ({});
  #skeleton;
  #parts = new Map();
  #run = null;

  constructor(canvas) {
    this.#skeleton = new Skeleton(canvas);
  }

  get playing() {
    return this.#run !== null;
  }

  /** False if another take was opened in the meantime. */
  async open(name) {
    this.close();
    this.name = name;
    const parts = this.#parts;
    const outline = await get("take", { name });
    if (parts !== this.#parts) return false;
    this.outline = outline;
    this.#skeleton.setFigure(outline.figure);
    this.seek(0);
    return true;
  }

  close() {
    this.name = this.outline = this.#run = null;
    this.#parts = new Map();
    this.#skeleton.setFigure(null);
  }

  seek(time) {
    if (!this.outline) return;
    this.time = clamp(time, 0, this.outline.duration);
    this.draw();
    this.onchange();
  }

  /** Play on, or play from `from` to `until`: once, or over and over. */
  play(from, until = Infinity, loop = false) {
    if (!this.outline) return;
    const end = Math.min(until, this.outline.duration);
    const run = (this.#run = { clock: performance.now() });
    this.seek(from ?? (this.time < end ? this.time : 0));
    const step = () => {
      if (this.#run !== run) return;
      const now = performance.now();
      const time = this.time + (Math.min(now - run.clock, 250) / 1000) * this.speed;
      run.clock = now;
      if (time >= end && !loop) this.#run = null;
      this.seek(time < end ? time : loop ? from : end);
      requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }

  pause() {
    this.#run = null;
    this.onchange();
  }

  draw() {
    if (!this.outline) return;
    const { parts, figure, bodies } = this.outline;
    const number = before(parts, this.time);
    const part = this.#part(number);
    if (number + 1 < parts.length) this.#part(number + 1);
    if (!part) return;
    const frame = before(part.times, this.time);
    const size = figure.joints.length * figure.dims;
    const poses = part.bodies[frame].map((body, slot, slots) => {
      const first = (frame * slots.length + slot) * size;
      const joints = part.joints.subarray(first, first + size);
      return body && { joints, name: bodies.length > 1 && body, ...this.dress(body) };
    });
    this.#skeleton.show(poses.filter(Boolean));
  }

  /** A part, or null while it is on its way. */
  #part(number) {
    const parts = this.#parts;
    if (!parts.has(number)) {
      parts.set(number, null);
      if (parts.size > KEPT_PARTS) parts.delete(parts.keys().next().value);
      get("take/part", { name: this.name, number }).then(
        (part) => {
          if (!parts.has(number)) return;
          parts.set(number, { ...part, joints: new Float32Array(bytes(part.joints).buffer) });
          this.draw();
        },
        (error) => {
          setTimeout(() => parts.delete(number), 2000);
          if (parts === this.#parts) throw error;
        },
      );
    }
    return parts.get(number);
  }
}
