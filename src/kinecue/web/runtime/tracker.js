// @ts-check
// From the results of MediaPipe's landmarkers to named bodies in metres. `kinecue.pose` explains the numbers.

import { KinecueError } from "./model.js";
import { box, distance, minus, moves, norm, range, sum } from "./poses.js";
/** @import { Joints, LandmarkerResult, Tracker as Declared } from "../page/kinecue.js" */

/**
 * @typedef {{ world: number[][], image: number[][], flat: number[][], dims: number, visibility: number[],
 *   side: number }} Found A person or a hand in one picture. Only a hand's `image` has depth, and `flat` is what shows.
 */
/**
 * @typedef {{ pose: number[][], velocity: number[], since: number, seen: number, name: string, side: number,
 *   scale: number, scaled: number }} Trail Where one body was last, and where it is heading.
 */

/** @param {Trail} trail */
const isProven = (trail) => Boolean(trail.name) || trail.seen - trail.since >= 0.2;

/** @param {number[][]} joints @param {number[]} [weights] They add up to 1, and are equal by default. */
function meanOf(joints, weights) {
  return joints[0].map((_, axis) => {
    let total = 0;
    for (let i = 0; i < joints.length; i++) total += joints[i][axis] * (weights?.[i] ?? 1 / joints.length);
    return total;
  });
}

/** The mean square distance from the mean. @param {number[][]} joints @param {number} dims @param {number[]} [weights] */
function spreadOf(joints, dims, weights) {
  const mean = meanOf(joints, weights).slice(0, dims);
  return joints.reduce(
    (total, joint, i) => total + distance(mean, joint) ** 2 * (weights?.[i] ?? 1 / joints.length),
    0,
  );
}

/** Two poses by the joints that both have. Distances are in the larger's size. @param {number[][]} a @param {number[][]} b */
function compare(a, b) {
  const [first, second] = [a, b].map((pose) => pose.filter((_, i) => Number.isFinite(a[i][0] + b[i][0])));
  if (!first.length) return { step: null, separation: Infinity, offset: Infinity };
  const [step, size] = [minus(meanOf(second), meanOf(first)), Math.max(1e-9, box(first).size, box(second).size)];
  return { step, separation: sum(moves(first, second)) / first.length / size, offset: norm(step) / size };
}

/** The clearest of each set of duplicates, the largest first. @param {LandmarkerResult} result @param {number[]} size */
function foundIn({ landmarks, worldLandmarks, handedness }, [width, height]) {
  const longer = Math.max(width, height);
  const found = landmarks.map((seen, i) => {
    const hand = handedness?.[i][0];
    const depth = hand ? width / longer : 0;
    const image = seen.map(({ x, y, z }) => [((x - 0.5) * width) / longer, ((y - 0.5) * height) / longer, z * depth]);
    const visibility = seen.map(({ x, y, visibility = 1 }) =>
      hand ? 1 : Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) <= 0.5 ? visibility : 0,
    );
    return {
      world: worldLandmarks[i].map(({ x, y, z }) => [x, y, z]),
      image,
      flat: image.map((joint, j) => (visibility[j] >= 1e-9 ? [joint[0], joint[1]] : [NaN, NaN])),
      dims: hand ? 3 : 2,
      visibility,
      side: hand ? (2 * hand.score - 1) * (hand.categoryName === "Right" ? 1 : -1) : 0,
    };
  });
  /** @type {Found[]} */
  const kept = [];
  for (const each of found.sort((a, b) => sum(b.visibility) - sum(a.visibility))) {
    const isNew = kept.every((other) => other.side * each.side < 0 || compare(each.flat, other.flat).offset > 0.12);
    if (isNew && each.visibility.some(Boolean)) kept.push(each);
  }
  return kept.sort((a, b) => spreadOf(b.image, b.dims) - spreadOf(a.image, a.dims));
}

/** MediaPipe centres each body on itself. This moves it to where the picture shows it. @param {Found} found @param {Trail} trail */
function travelled({ world, image, dims, visibility }, trail) {
  const total = sum(visibility) + 1e-3 * visibility.length;
  const weights = visibility.map((each) => (each + 1e-3) / total);
  const metres = spreadOf(world, dims, weights);
  const scale = Math.sqrt(metres / Math.max(spreadOf(image, dims, weights), 1e-6));
  trail.scale += (scale - trail.scale) * -Math.expm1((trail.scaled - trail.seen) / 0.25);
  trail.scaled = trail.seen;
  const place = [...meanOf(image, weights).slice(0, 2), 0.87].map((x) => x * trail.scale);
  const shift = minus(meanOf(world, weights), place);
  return world.map((joint, i) => (visibility[i] >= 0.5 ? minus(joint, shift) : null));
}

/** @implements {Declared} */
export class Tracker {
  /** @type {Trail[]} The oldest first. */
  #trails = [];
  #named = 0;
  #people;

  constructor({ people = 1 } = {}) {
    this.#people = people;
  }

  /** @param {LandmarkerResult} result @param {number} time @param {{ width: number, height: number }} picture */
  bodies(result, time, { width, height }) {
    if (!(width > 0 && height > 0)) throw new KinecueError("give the picture's width and height, as in videoWidth.");
    const found = foundIn(result, [width, height]);
    const trails = this.#follow(found, time, result.handedness ? 1 : 0.5);
    const followed = result.handedness ? this.#nameHands(trails, found) : this.#namePeople(trails, time);
    /** @type {Map<string, Joints>} */
    const bodies = new Map();
    for (const [i, trail] of trails.entries()) {
      if (trail.name && followed.includes(trail)) bodies.set(trail.name, travelled(found[i], trail));
    }
    return bodies;
  }

  /** Continues each trail with the likeliest pose. @param {Found[]} found @param {number} time @param {number} reach */
  #follow(found, time, reach) {
    const recent = this.#trails.filter((trail) => time >= trail.seen && time - trail.seen <= 1.5);
    const matches = found.flatMap(({ flat, side }, i) =>
      recent.flatMap((trail) => {
        const [gap, contrary] = [time - trail.seen, side * trail.side < 0];
        const { separation } = compare(
          trail.pose.map((joint) => joint.map((x, a) => x + trail.velocity[a] * gap)),
          flat,
        );
        if (separation > reach + 0.5 * gap || (contrary && gap > 0.25)) return [];
        const spread = 0.2 * reach + 0.3 * gap;
        return [
          {
            i,
            trail,
            stray: Number(!isProven(trail)),
            cost: separation / spread + 2 * Math.log(spread) + Number(contrary),
          },
        ];
      }),
    );
    /** @type {Trail[]} */
    const trails = [];
    for (const { i, trail } of matches.sort((a, b) => a.stray - b.stray || a.cost - b.cost)) {
      if (trails[i] || trails.includes(trail)) continue;
      const [{ step }, gap] = [compare(trail.pose, found[i].flat), time - trail.seen];
      if (step && gap > 0)
        trail.velocity = trail.velocity.map((v, a) => v + (step[a] / gap - v) * -Math.expm1(-gap / 0.3));
      trails[i] = Object.assign(trail, { pose: found[i].flat, seen: time });
    }
    this.#trails = recent.filter((trail) => isProven(trail) || trails.includes(trail));
    for (const i of range(found.length).filter((i) => !trails[i])) {
      trails[i] = {
        pose: found[i].flat,
        velocity: [0, 0],
        since: time,
        seen: time,
        name: "",
        side: 0,
        scale: 0,
        scaled: -Infinity,
      };
      this.#trails.push(trails[i]);
    }
    return trails;
  }

  /** Those who came first are followed, as "0", "1", ... @param {Trail[]} present @param {number} time */
  #namePeople(present, time) {
    const known = this.#trails.some(isProven);
    const followed = this.#trails.filter((t) => time - t.seen <= 0.5 && (isProven(t) || !known)).slice(0, this.#people);
    for (const trail of followed) if (present.includes(trail)) trail.name ||= String(this.#named++);
    return followed;
  }

  /** "left", "right", "left2", ..., whatever MediaPipe says for a moment. @param {Trail[]} present @param {Found[]} found */
  #nameHands(present, found) {
    const sideOf = (/** @type {Trail} */ trail) => (trail.side > 0 ? "right" : "left");
    for (const [i, trail] of present.entries()) {
      trail.side = Math.min(Math.max(trail.side + found[i].side, -5), 5);
      if (Math.abs(trail.side) >= 3 && !trail.name.startsWith(sideOf(trail))) trail.name = "";
    }
    for (const trail of present.toSorted((a, b) => Math.abs(b.side) - Math.abs(a.side))) {
      if (trail.name || Math.abs(trail.side) <= 1) continue;
      const holders = this.#trails.filter((other) => other.name.startsWith(sideOf(trail)));
      if (new Set(holders.map(({ name }) => name)).size >= this.#people) {
        const [absent] = holders.filter((other) => !present.includes(other)).sort((a, b) => a.seen - b.seen);
        if (absent) this.#trails.splice(this.#trails.indexOf(absent), 1);
        else if (Math.abs(trail.side) < 3) continue;
      }
      for (let n = 1; !trail.name; n++) {
        const name = sideOf(trail) + (n > 1 ? n : "");
        if (!this.#trails.some((other) => other.name === name)) trail.name = name;
      }
    }
    return present;
  }
}
