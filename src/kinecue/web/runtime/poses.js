// @ts-check
// Measures of poses, and the rule for which joints are missing.

import { KinecueError } from "./model.js";
/** @import { Pose, Settings, Source } from "./model.js" */

/** @param {number[]} values */
export const sum = (values) => values.reduce((a, b) => a + b, 0);
/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a.reduce((total, x, i) => total + x * b[i], 0);
/** @param {number[]} a @param {number[]} b */
export const minus = (a, b) => a.map((x, i) => x - b[i]);
/** @param {number[]} a */
export const norm = (a) => Math.sqrt(dot(a, a));
/** @param {number} length */
export function range(length) {
  const numbers = [];
  while (numbers.length < length) numbers.push(numbers.length);
  return numbers;
}
/** @param {Pose} pose @param {number} joint @param {number} dims */
export const point = (pose, joint, dims) => range(dims).map((axis) => pose[joint * dims + axis]);
/** @param {Pose} pose @param {number} dims */
export const points = (pose, dims) => range(pose.length / dims).map((joint) => point(pose, joint, dims));
/** @param {Pose} a @param {Pose} b */
export const same = (a, b) => a.every((x, i) => Object.is(x, b[i]));

/** @param {number[]} a @param {number[]} b */
export function distance(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) * (a[i] - b[i]);
  return Math.sqrt(total);
}

/** The box around the joints that are seen, and its diagonal. @param {number[][]} joints */
export function box(joints) {
  const [low, high] = [joints[0].map(() => Infinity), joints[0].map(() => -Infinity)];
  for (const joint of joints) {
    for (let axis = 0; axis < joint.length; axis++) {
      if (joint[axis] < low[axis]) low[axis] = joint[axis];
      if (joint[axis] > high[axis]) high[axis] = joint[axis];
    }
  }
  return { low, high, size: distance(high, low) };
}

/** How far apart each joint is that both have. @param {number[][]} a @param {number[][]} b */
export const moves = (a, b) => a.map((joint, i) => distance(joint, b[i])).filter(Number.isFinite);

/**
 * A checked copy of a frame, in the model's joints.
 * @param {any} joints @param {Source} source @param {Settings} settings
 */
export function poseOf(joints, source, { dims, markers, constants: { missing: limits } }) {
  const unfit = () =>
    new KinecueError(`a frame must be ${source.joints.length} joints, each null or an array of ${dims} numbers.`);
  if (joints?.length !== source.joints.length) throw unfit();
  const pose = new Float32Array(joints.length * dims);
  /** @type {Set<number>} */
  const zeros = new Set();
  for (let j = 0, at = 0; j < joints.length; j++, at += dims) {
    const joint = joints[j] ?? Array(dims).fill(NaN);
    if (joint.length !== dims) throw unfit();
    let lost = false;
    for (let axis = 0; axis < dims; axis++) {
      const value = joint[axis] ?? NaN;
      if (typeof value !== "number") throw unfit();
      pose[at + axis] = value;
      lost ||= !(Math.abs(value) < limits.FARTHEST);
    }
    const [x, last] = [pose[at], pose[at + dims - 1]];
    const marked = x === pose[at + 1] && markers.includes(x) && (last === x || last === 0);
    if (marked && x === 0) zeros.add(j);
    if (lost || marked) pose.fill(NaN, at, at + dims);
  }
  // All zeros is a marker, except for the root that the other joints are measured from.
  for (const [root, neighbours] of source.roots.filter(([root]) => zeros.has(root))) {
    const { low, size } = box(points(pose, dims));
    const near = neighbours.some((joint) => norm(point(pose, joint, dims)) < limits.NEAR * size);
    if (near && (!source.limbed || low.some((x) => x < 0))) {
      pose.fill(0, root * dims, (root + 1) * dims);
      break;
    }
  }
  const own = new Float32Array(source.picked.length * dims);
  for (let i = 0; i < own.length; i++) own[i] = pose[source.picked[Math.floor(i / dims)] * dims + (i % dims)];
  return own;
}
