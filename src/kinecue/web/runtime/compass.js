// @ts-check
// From a source's axes to the model's, worked out from its bodies as they come.

import { dot, minus, norm, points, range, sum } from "./poses.js";
/** @import { Pose, Settings } from "./model.js" */

/** What one pose shows about its axes. @param {number[][]} joints @param {Settings} settings */
function postureOf(joints, { axes, dims, constants: { posture: limits } }) {
  const means = axes.vectors.map((pairs) => {
    const steps = pairs.map(([from, to]) => minus(joints[to], joints[from])).filter(([x]) => Number.isFinite(x));
    return range(dims).map((axis) => sum(steps.map((step) => step[axis])) / Math.max(steps.length, 1));
  });
  if (!means[0].some(Boolean)) means[0] = means[1];
  const length = Math.max(norm(means[0]), 1e-12);
  const [trunk, , shins, arms, across, forearms, ...fronts] = means.map((mean) => mean.map((x) => x / length));
  const [upward, lower] = [trunk, shins].map((vector) => vector.map((x, axis) => (axis === 2 ? x * axes.depth : x)));
  const along = (/** @type {number[]} */ vector) => {
    const axis = vector.findIndex((x) => Math.abs(x) > limits.ALONG * norm(vector));
    return axis < 0 ? "" : axes.names[2 * axis + Number(vector[axis] < 0)];
  };
  let ahead = 0;
  if (dims === 3) {
    const cross = range(3).map(
      (i) => trunk[(i + 1) % 3] * across[(i + 2) % 3] - trunk[(i + 2) % 3] * across[(i + 1) % 3],
    );
    const forward = dot(arms, trunk) > 0 ? [forearms, ...fronts] : fronts;
    ahead = sum(forward.map((vector) => dot(cross, vector))) / Math.max(norm(across), 1e-12);
  }
  return {
    trunk: along(upward),
    straight: dot(upward, lower) >= limits.ALONG * norm(upward) * norm(lower),
    hanging: dot(arms, trunk) > limits.HANGING || !arms.some(Boolean),
    right: 2 * norm(across) > limits.WIDE ? along(across) : "",
    handed: Math.abs(ahead) > limits.AHEAD ? Math.sign(ahead) : 0,
  };
}

/**
 * A choice that starts as the model's own, and changes when the looks against it outnumber those for it.
 * @template T
 */
class Vote {
  changed = false;

  /** @param {T} own @param {boolean} open @param {number} lead @param {number} sure @param {number} most */
  constructor(own, open, lead, sure, most) {
    this.own = own;
    this.choice = own;
    this.open = open;
    this.lead = lead;
    this.limits = { sure, most };
  }

  /** @param {T} seen */
  add(seen) {
    if (seen === this.choice) {
      this.lead = Math.min(this.lead + 1, this.limits.most);
      this.open = this.changed || this.lead < this.limits.sure;
    } else if (this.lead) this.lead -= 1;
    else [this.choice, this.lead, this.changed] = [seen, Number(seen === this.own), true];
  }
}

export class Compass {
  looked = -Infinity;
  doubts = 0;
  faced = false;

  /** @param {Settings} settings @param {string} up @param {boolean} stated */
  constructor(settings, up, stated) {
    const { able, right, handed } = settings.axes;
    this.settings = settings;
    this.up = new Vote(up, able && !stated, 0, 1, 4);
    this.away = new Vote(false, able && Boolean(right), 0, 1, 6);
    this.flipped = new Vote(false, able && Boolean(handed), 2, 8, 20);
  }

  /** @param {number} time @param {Pose[]} poses Of bodies, or of pairs. */
  look(time, poses) {
    const { settings, up, away, flipped } = this;
    const due = time >= this.looked + settings.constants.compass.INTERVAL || time === this.looked;
    if (!(due && poses.length && (up.open || away.open || flipped.open))) return;
    this.looked = time;
    const size = settings.layouts[settings.ownLayout].joints.length;
    for (const joints of poses.map((pose) => points(pose, settings.dims))) {
      for (let first = 0; first < joints.length; first += size) {
        const posture = postureOf(joints.slice(first, first + size), settings);
        if (up.open && posture.trunk && posture.straight) this.#weighUp(posture.trunk, posture.hanging);
        if (posture.trunk !== up.choice) continue;
        if (away.open) this.#weighFacing(posture.right);
        if (flipped.open && posture.handed) flipped.add(posture.handed !== settings.axes.handed);
      }
    }
  }

  /** @param {Pose} pose */
  turned(pose) {
    const { axes, dims } = this.settings;
    const choice = 2 * Number(this.away.choice) + Number(this.flipped.choice);
    if (!axes.up || (this.up.choice === axes.up && !choice)) return pose;
    const matrix = axes.turns[this.up.choice].matrices[choice];
    return pose.map((_, i) =>
      matrix.reduce((total, row, axis) => total + pose[i - (i % dims) + axis] * row[i % dims], 0),
    );
  }

  /** @param {string} trunk @param {boolean} hanging */
  #weighUp(trunk, hanging) {
    const { up, away } = this;
    const { axes, dims, constants } = this.settings;
    const inverted = trunk[1] === up.choice[1];
    if (trunk === up.choice) {
      if (hanging) up.add(trunk);
    } else if ((hanging || inverted) && !axes.lying.includes(axes.turns[up.choice].names[trunk])) {
      if ([...axes.usual, up.own, axes.up].includes(trunk) && (inverted || (dims === 3 && !axes.lying.length))) {
        up.add(trunk);
        if (up.choice === trunk) [away.choice, away.lead, away.open] = [false, 0, Boolean(axes.right)];
      } else if (up.choice === up.own && !up.lead && ++this.doubts === constants.compass.DOUBTS) {
        console.warn(`Kinecue takes the body to be lying down. If it is standing, give the option up: "${trunk}".`);
      }
    } else if (inverted && hanging) up.add(trunk);
  }

  /** @param {string} seen */
  #weighFacing(seen) {
    const { axes, dims } = this.settings;
    const right = seen && axes.turns[this.up.choice].names[seen];
    if (right[1] === axes.right[1]) {
      this.away.add(right !== axes.right);
      this.faced = true;
    } else if (!this.faced && (right || dims === 2)) this.away.lead = 4;
  }
}
