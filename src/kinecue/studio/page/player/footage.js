// @ts-check
// A video take's pictures behind its skeleton. The server decodes them, since it reads more formats than a browser.

import { el } from "../dom.js";

/** @import { Figure, TakeRef } from "../types.js" */

export class Footage {
  #image = el("img", { className: "footage", alt: "", hidden: true });
  /** @type {string | null} */
  #wanted = null;
  #loading = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    canvas.before(this.#image);
    for (const type of ["load", "error"]) {
      this.#image.addEventListener(type, () => {
        this.#image.hidden = type === "error" || !this.#wanted;
        this.#loading = false;
        this.#load();
      });
    }
  }

  /**
   * One picture is fetched at a time, so a slow machine skips some and never falls behind.
   * @param {TakeRef} take
   * @param {number} time
   */
  show(take, time) {
    this.#wanted = `footage?${new URLSearchParams({ ...take, time: String(time) })}`;
    this.#load();
  }

  hide() {
    this.#wanted = null;
    this.#image.hidden = true;
    this.#image.removeAttribute("src");
    this.#loading = false;
  }

  #load() {
    if (this.#loading || !this.#wanted || this.#image.getAttribute("src") === this.#wanted) return;
    this.#loading = true;
    this.#image.src = this.#wanted;
  }
}

/** Stands in for `Camera` where joints are shares of a picture, which is fitted into the canvas whole. */
export class FootageCamera {
  #figure;

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
  }

  /** @param {Float32Array} pose */
  upright(pose) {
    const points = this.#figure.joints.map((_, joint) => [pose[2 * joint], pose[2 * joint + 1]]);
    return points.map((point) => (point.every(Number.isFinite) ? point : null));
  }

  follow() {}

  /** @type {(point: number[], width: number, height: number) => number[]} */
  project = ([x, y], width, height) => {
    const aspect = this.#figure.aspect ?? 1;
    const high = Math.min(height, width / aspect);
    return [width / 2 + (x - 0.5) * high * aspect, height / 2 + (y - 0.5) * high];
  };
}
