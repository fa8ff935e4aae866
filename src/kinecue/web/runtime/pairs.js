// @ts-check
// Two bodies near each other, as one body with the joints of both.

import { box, distance, points, range, sum } from "./poses.js";
/** @import { Pose, Settings } from "./model.js" */

/** Between the two ids in a pair's name. */
export const JOIN = "\t";

/** @param {Pose} first @param {Pose} second */
function joined(first, second) {
  const pair = new Float32Array(2 * first.length);
  pair.set(first);
  pair.set(second, first.length);
  return pair;
}

/** @param {Pose} pair */
export const swapped = (pair) => joined(pair.subarray(pair.length / 2), pair.subarray(0, pair.length / 2));

/** About its midpoint, and turned so that the second lies along the last level axis. @param {Pose} pair @param {Settings} settings */
export function facing(pair, { dims, trunk, axes: { up } }) {
  const joints = points(pair, dims);
  const [first, second] = [joints.slice(0, joints.length / 2), joints.slice(joints.length / 2)].map((half) => {
    const weights = half.map(([x], joint) => (Number.isNaN(x) ? 0 : trunk.includes(joint) ? 1 : 1e-3));
    const total = Math.max(sum(weights), 1e-6);
    return range(dims).map((axis) => sum(half.map((joint, i) => (joint[axis] || 0) * weights[i])) / total);
  });
  const result = pair.map((x, i) => x - (first[i % dims] + second[i % dims]) / 2);
  if (!up || dims !== 3) return result;
  const [across, along] = range(3).filter((axis) => "xyz"[axis] !== up[1]);
  const angle = Math.atan2(second[across] - first[across], second[along] - first[along]);
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  for (let at = 0; at < result.length; at += 3) {
    const [x, y] = [result[at + across], result[at + along]];
    [result[at + across], result[at + along]] = [x * cos - y * sin, x * sin + y * cos];
  }
  return result;
}

export class Pairing {
  /** @type {Map<string, { time: number, pose: Pose }>} */
  bodies = new Map();
  /** @type {Map<string, { time: number, pose: Pose }>} */
  pairs = new Map();

  /** From a frame's bodies to its pairs. @param {Map<string, Pose>} poses @param {number} time @param {Settings} settings */
  frame(poses, time, { dims, pairs: reach, constants }) {
    const { FRESH, TIMEOUT, NEAREST, LINGER } = constants.pairs;
    for (const [name, seen] of this.bodies) if (poses.size > 1 || time - seen.time >= FRESH) this.bodies.delete(name);
    for (const [name, seen] of this.pairs) if (time - seen.time > TIMEOUT) this.pairs.delete(name);
    for (const [name, pose] of poses) this.bodies.set(name, { time, pose });
    const bodies = [...this.bodies]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { pose }]) => {
        const { low, high, size } = box(points(pose, dims));
        return { name, pose, size, middle: low.map((x, axis) => x + high[axis]) };
      });
    const apart = bodies.map((a) =>
      bodies.map((b) => (a === b ? Infinity : distance(a.middle, b.middle) / Math.max(a.size + b.size, 1e-12))),
    );
    const furthest = apart.map((row) => Math.max(...row.toSorted((a, b) => a - b).slice(0, NEAREST)));
    /** @type {Map<string, Pose>} */
    const found = new Map();
    for (const [i, first] of bodies.entries()) {
      for (let j = i + 1; j < bodies.length; j++) {
        const key = first.name + JOIN + bodies[j].name;
        if (apart[i][j] <= Math.min(furthest[i], furthest[j], this.pairs.has(key) ? LINGER * reach : reach)) {
          found.set(key, this.#inOrder(key, joined(first.pose, bodies[j].pose)));
        }
      }
    }
    for (const [key, pose] of found) this.pairs.set(key, { time, pose });
    return found;
  }

  /** In the order that continues this pair, or one that has just had other ids. @param {string} key @param {Pose} pair */
  #inOrder(key, pair) {
    const own = this.pairs.get(key);
    const earlier = own ? [own] : [...this.pairs.values()];
    const move = (/** @type {Pose} */ order) =>
      Math.min(...earlier.map(({ pose }) => order.reduce((total, x, i) => total + (Math.abs(x - pose[i]) || 0), 0)));
    const other = swapped(pair);
    return move(other) < move(pair) ? other : pair;
  }
}
