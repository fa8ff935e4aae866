// From a source's coordinates to the canvas, whatever its units and axes.

import { clamp } from "./dom.js";

const PITCH = 0.16;
// The share of the canvas's height that a body fills, which leaves room for raised arms and jumps.
const FILL = 0.6;
const FOLLOW_SECONDS = 5;

export class Camera {
  /** Radians about the up axis that the user has dragged. */
  turn = 0;
  #figure;
  #facing = null;
  #box = null;
  #moved = 0;

  constructor(figure) {
    this.#figure = figure;
  }

  /** A flat list of coordinates as `[across, up, depth]` points, with null for a missing joint. */
  upright(pose) {
    const { dims, up } = this.#figure;
    const axis = "xyz".indexOf(up[1]);
    const [across, depth] = [0, 1, 2].filter((other) => other !== axis);
    const sign = up[0] === "-" ? -1 : 1;
    return this.#figure.joints.map((_, joint) => {
      const at = (i) => (i < dims ? pose[joint * dims + i] : 0);
      const point = [at(across), at(axis), at(depth)];
      return point.every(Number.isFinite) ? [point[0], sign * point[1], point[2]] : null;
    });
  }

  /** Keep `points` in view. The camera drifts after them too slowly to hide a step or a jump. */
  follow(points, aspect) {
    this.#facing ??= this.#mirrorAngle(points);
    const flat = points.filter(Boolean).map((point) => this.#flatten(point));
    if (!flat.length) return;
    const [[left, right], [bottom, top]] = [0, 1].map((i) => extremes(flat.map((point) => point[i])));
    const needed = Math.max(top - bottom, (right - left) / aspect) || 1;
    const wanted = { x: (left + right) / 2, y: bottom + (0.36 * needed) / FILL, size: needed / FILL };
    const ease = Math.min(performance.now() - this.#moved, 100) / 1000 / FOLLOW_SECONDS;
    this.#moved = performance.now();
    const box = (this.#box = this.#box && this.#box.size < 4 * wanted.size ? this.#box : { ...wanted });
    for (const key in wanted) box[key] += (wanted[key] - box[key]) * ease;
    box.size = Math.max(box.size, needed / 0.9);
    box.x = clamp(box.x, right - 0.46 * box.size * aspect, left + 0.46 * box.size * aspect);
    box.y = clamp(box.y, top - 0.46 * box.size, bottom + 0.46 * box.size);
  }

  /** `[x, y]` on a canvas of this size. */
  project(point, width, height) {
    const [x, y] = this.#flatten(point);
    const scale = height / this.#box.size;
    return [width / 2 + (x - this.#box.x) * scale, height / 2 - (y - this.#box.y) * scale];
  }

  /** The height of the view, in the source's units. */
  get size() {
    return this.#box?.size;
  }

  #flatten([across, up, depth]) {
    const angle = (this.#facing ?? 0) + this.turn;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [across * cos + depth * sin, up + (depth * cos - across * sin) * PITCH];
  }

  /** The quarter turn that puts the body's right on the screen's right, as a mirror does. */
  #mirrorAngle(points) {
    const [left, right] = ["left", "right"].map((side) => this.#figure.joints.indexOf(`shoulder_${side}`));
    if (left < 0 || right < 0) return 0;
    if (!points[left] || !points[right]) return null;
    const angle = Math.atan2(points[right][2] - points[left][2], points[right][0] - points[left][0]);
    return (Math.round(angle / (Math.PI / 2)) * Math.PI) / 2;
  }
}

export const extremes = (values) => [Math.min(...values), Math.max(...values)];
