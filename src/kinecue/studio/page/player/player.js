// @ts-check
// Playing a recording on a canvas.

import { get } from "../api.js";
import { clamp } from "../dom.js";
import { Skeleton } from "../skeleton.js";
import { refOf } from "../takes.js";
import { Footage } from "./footage.js";
import { Parts } from "./parts.js";

/** @import { Outline, Part, TakeRef } from "../types.js" */

export class Player {
  time = 0;
  speed = 1;
  /** Called whenever the time, or whether it is playing, changes. */
  onchange = () => {};
  /**
   * Called when the playhead has moved: `played` on from the time `before`, or else put somewhere.
   * @type {(before: number, played: boolean) => void}
   */
  onmove = () => {};
  /** @type {(body: string) => { colour?: string, faint?: boolean }} */
  dress = () => ({});
  #skeleton;
  #footage;
  /** @type {{ outline: Outline, parts: Parts, take?: TakeRef } | null} */
  #open = null;
  #turn = 0;
  /** @type {{ clock: number } | null} */
  #run = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#skeleton = new Skeleton(canvas);
    this.#footage = new Footage(canvas);
  }

  get playing() {
    return this.#run !== null;
  }

  /**
   * Null if something else was opened in the meantime.
   * @param {TakeRef} wanted
   * @param {(share: number | null) => void} onprogress Called while the server reads a take that is slow to read.
   * @returns {Promise<Outline | null>}
   */
  async open(wanted, onprogress) {
    this.close();
    const [turn, take] = [this.#turn, refOf(wanted)];
    for (;;) {
      const answer = await get("take", take).catch((error) => {
        if (turn === this.#turn) throw error;
      });
      if (turn !== this.#turn) return null;
      if (answer.parts) {
        this.load(answer, (number) => get("take/part", { ...take, number: String(number) }), take);
        return answer;
      }
      onprogress(answer.progress);
    }
  }

  /**
   * @param {Outline} outline
   * @param {(number: number) => Promise<Part>} fetch
   * @param {TakeRef} [take]
   */
  load(outline, fetch, take) {
    this.#open = { outline, parts: new Parts(outline, fetch, () => this.draw()), take };
    this.#skeleton.setFigure(outline.figure);
    this.seek(0);
  }

  close() {
    this.#turn++;
    this.#open = this.#run = null;
    this.#skeleton.setFigure(null);
    this.#footage.hide();
  }

  /** @param {number} time */
  seek(time, played = false) {
    if (!this.#open) return;
    const before = this.time;
    this.time = clamp(time, 0, this.#open.outline.duration);
    this.draw();
    this.onmove(before, played);
    this.onchange();
  }

  /**
   * Play on, or play from `from` to `until`: once, or over and over.
   * @param {number} [from]
   */
  play(from, until = Infinity, loop = false) {
    if (!this.#open) return;
    const end = Math.min(until, this.#open.outline.duration);
    const start = from ?? (this.time < end ? this.time : 0);
    const run = (this.#run = { clock: performance.now() });
    this.seek(start);
    const step = () => {
      if (this.#run !== run) return;
      const now = performance.now();
      const time = this.time + (Math.min(now - run.clock, 250) / 1000) * this.speed;
      run.clock = now;
      if (time >= end && !loop) this.#run = null;
      this.seek(time < end ? time : loop ? start : end, true);
      requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }

  pause() {
    this.#run = null;
    this.onchange();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  draw() {
    const frame = this.#open?.parts.frame(this.time);
    if (!this.#open || !frame) return;
    const { outline, take } = this.#open;
    if (take && outline.figure.aspect) this.#footage.show(take, frame.time);
    const several = outline.bodies.length > 1;
    this.#skeleton.show(frame.poses.map(({ body, joints }) => ({ joints, name: several && body, ...this.dress(body) })));
  }
}
