// @ts-check
// Who is who. A tracker's id is believed until the poses contradict it.

import { Body } from "./body.js";
import { box, distance, moves, point, points, sum } from "./poses.js";
/** @import { Counts, Shared } from "./body.js" */
/** @import { Pose } from "./model.js" */

export class Roster {
  /** @type {Map<string | Body, Body>} By id. One whose id has jumped elsewhere is its own key. */
  bodies = new Map();
  /** @type {Map<string, Counts>} The counts of lost bodies, by id. */
  #away = new Map();

  /** @param {Shared} shared */
  constructor(shared) {
    this.shared = shared;
  }

  /** The body of each pose of a frame. @param {Map<string, Pose>} poses @param {number} time */
  place(poses, time) {
    const [placed, fresh] = [/** @type {Body[]} */ ([]), new Map(poses)];
    for (const [name, pose] of poses) {
      const body = this.bodies.get(name);
      if (body && this.#hasJumped(body, pose, time)) {
        this.bodies.delete(name);
        this.bodies.set(body, body);
      } else if (body) {
        placed.push(Object.assign(body, { pose, time }));
        fresh.delete(name);
      }
    }
    if (fresh.size) this.#handOver(fresh, time);
    for (const [name, pose] of fresh) {
      let body = this.bodies.get(name);
      if (!body) {
        this.bodies.set(name, (body = new Body(name, time, pose, this.shared, this.#away.get(name) ?? new Map())));
        this.#away.delete(name);
      }
      placed.push(Object.assign(body, { name, pose, time }));
    }
    return placed;
  }

  /** @param {number} time */
  popLost(time) {
    const { resampler, roster } = this.shared.settings.constants;
    const lost = [...this.bodies].filter(([, body]) => time - body.time > resampler.TIMEOUT);
    for (const [key, body] of lost) {
      this.bodies.delete(key);
      if (typeof key === "string") this.#away.set(key, body.counts);
    }
    for (const name of this.#away.keys()) {
      if (this.#away.size <= roster.REMEMBERED) break;
      this.#away.delete(name);
    }
    return lost.map(([, body]) => body);
  }

  /** @param {Body} body @param {Pose} pose @param {number} time */
  #hasJumped(body, pose, time) {
    const { dims, farJoint, jump, shares } = this.shared.settings;
    const [first, far] = [point(pose, 0, dims), point(pose, farJoint < 0 ? shares.length - 1 : farJoint, dims)];
    if (distance(first, point(body.pose, 0, dims)) <= 0.5 * distance(first, far)) return false;
    const [before, after] = [points(body.pose, dims), points(pose, dims)];
    const limit = Math.max(jump[0], jump[1] * (time - body.time)) * Math.max(box(before).size, box(after).size);
    const moved = moves(before, after);
    return moved.length > 2 && limit > 0 && Math.min(...moved) > limit;
  }

  /** Give new ids to the bodies last seen in their places, nearest first. @param {Map<string, Pose>} poses @param {number} time */
  #handOver(poses, time) {
    const { dims, constants } = this.shared.settings;
    const near = [];
    for (const [key, body] of [...this.bodies].filter(([, body]) => body.time < time)) {
      const last = points(body.pose, dims);
      for (const [name, pose] of poses) {
        const gaps = moves(last, points(pose, dims));
        const gap = sum(gaps) / gaps.length;
        if (gap < constants.roster.SAME * box(last).size) near.push({ gap, name, key, body });
      }
    }
    const taken = new Set();
    for (const { name, key, body } of near.sort(
      (a, b) => a.gap - b.gap || Number(a.name > b.name) - Number(a.name < b.name),
    )) {
      if (this.bodies.has(name) || taken.has(body)) continue;
      taken.add(body);
      this.bodies.delete(key);
      this.bodies.set(name, body);
    }
  }
}
