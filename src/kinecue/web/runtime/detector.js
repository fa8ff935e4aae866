// @ts-check
// Frames in, events out. kinecue.d.ts describes the calls.

import { Compass } from "./compass.js";
import { thresholds } from "./decoder.js";
import { KinecueError, bytesOf, settingsOf } from "./model.js";
import { Pairing } from "./pairs.js";
import { poseOf, same } from "./poses.js";
import { Roster } from "./roster.js";
import { Scorer } from "./scorer.js";
/** @import { ActionEvent, Detector as Declared, Joints, Options } from "../page/kinecue.js" */
/** @import { Shared } from "./body.js" */
/** @import { Pose, Settings } from "./model.js" */

/** Whether a stream's first times are seconds. Once they have run properly, gaps and repeats are ordinary faults. */
class ClockCheck {
  sound = false;
  #last = { time: NaN, name: "", pose: /** @type {Pose} */ (new Float32Array()) };
  #poses = 0;
  #short = 0;
  #long = 0;

  /** @param {number} time @param {string} name @param {Pose} pose @param {Settings} settings */
  add(time, name, pose, { rate, constants: { clock } }) {
    const [step, long] = [time - this.#last.time, Math.max(1, 1.5 / rate)];
    if (step !== 0 || (name === this.#last.name && !same(pose, this.#last.pose))) {
      this.#last = { time, name, pose };
      this.#poses += 1;
    }
    if (step !== 0) {
      this.#short = step > 0 && step < long ? this.#short + 1 : 0;
      this.#long = step >= long ? this.#long + 1 : 0;
    }
    this.sound = this.#short >= clock.SOUND_STEPS;
    if (this.#long >= clock.LONG_STEPS && step) {
      throw new KinecueError(
        `the frames' times are ${step} apart, so they are not seconds. Divide milliseconds by 1000.`,
      );
    }
    if (this.#poses > clock.POSES * (1 + this.#short)) {
      throw new KinecueError(
        `the frames' time stays near ${time} while the body moves. It must be a clock in seconds.`,
      );
    }
  }
}

/** @param {number} time */
function checkTime(time) {
  if (!Number.isFinite(time)) throw new KinecueError(`time must be a finite number of seconds, not ${time}.`);
}

/** @implements {Declared} */
export class Detector {
  #shared;
  #source;
  #up;
  #stream;
  #clock = new ClockCheck();
  /** @type {Promise<unknown>} Calls take effect in their order, whether or not each is awaited. */
  #queue = Promise.resolve();
  /** @type {ActionEvent[]} Those that no call has returned yet. */
  #events = [];

  /** @param {string | URL | ArrayBuffer | Uint8Array} model @param {Options} options */
  static async load(model, options = {}) {
    const bytes = await bytesOf(model);
    return new Detector(await Scorer.open(bytes, settingsOf(bytes)), options);
  }

  /** @param {Scorer} scorer @param {Options} options */
  constructor(scorer, { camera = false, layout, up, sensitivity = 0, setGap, onProgress }) {
    const { settings } = scorer;
    const { layouts, axes } = settings;
    if (camera && !settings.camera) {
      throw new KinecueError(`MediaPipe does not give this model's joints (${settings.ownLayout}). Train on video.`);
    }
    const tracked = camera ? settings.camera : null;
    layout ??= tracked?.layout ?? settings.layout;
    up ??= tracked?.up;
    if (!Object.hasOwn(layouts, layout)) {
      throw new KinecueError(`layout ${layout} does not fit the model. These do: ${Object.keys(layouts).join(", ")}.`);
    }
    if (up && !axes.names.includes(up)) throw new KinecueError(`up is one of ${axes.names.join(", ")}, not ${up}.`);
    if (!((setGap ?? 0) >= 0)) throw new KinecueError(`setGap is a pause in seconds, from 0 up, not ${setGap}.`);
    const setGaps = settings.setGaps.map((gap) => setGap ?? gap);
    /** @type {Shared} */
    const shared = { settings, scorer, levels: thresholds(settings, sensitivity), setGaps, lastId: 0, onProgress };
    this.#shared = shared;
    this.#source = layouts[layout];
    this.#up = up;
    this.#stream = this.#newStream();
    this.classes = [...settings.classes];
    this.joints = [...this.#source.joints];
    this.camera = settings.camera && { ...settings.camera, people: settings.pairs ? 2 : 1 };
  }

  /** @param {Joints} joints @param {number} time @param {string | number} body */
  push(joints, time, body = "0") {
    return this.pushBodies(new Map([[body, joints]]), time);
  }

  /** @param {Map<string | number, Joints> | Record<string, Joints>} bodies @param {number} time */
  async pushBodies(bodies, time) {
    const { settings } = this.#shared;
    const own = settings.layouts[settings.ownLayout];
    const given = bodies instanceof Map ? [...bodies] : Object.entries(bodies);
    /** @type {Map<string, Pose>} */
    const poses = new Map();
    for (const [name, joints] of given) {
      const narrow = this.#source === settings.layouts[settings.layout] && joints?.length === own.joints.length;
      const pose = poseOf(joints, narrow ? own : this.#source, settings);
      if (!pose.every(Number.isNaN)) poses.set(String(name), pose);
    }
    checkTime(time);
    if (poses.size && !this.#clock.sound) this.#clock.add(time, ...[...poses][0], settings);
    return this.#inTurn(async () => {
      await this.#advance(time);
      if (!settings.pairs) return this.#take(poses, time);
      if (time < this.#stream.now) return;
      for (const [name, pose] of poses) this.#stream.gathered.set(name, pose);
      // Bodies that come one by one make a whole frame only once the time moves on.
      if (given.length > 1) await this.#takePairs();
    });
  }

  /** @param {number} time */
  async advance(time) {
    checkTime(time);
    return this.#inTurn(() => this.#advance(time));
  }

  flush() {
    return this.#inTurn(() => this.#flush());
  }

  /** @param {number | Record<string, number>} sensitivity */
  setSensitivity(sensitivity) {
    Object.assign(this.#shared.levels, thresholds(this.#shared.settings, sensitivity));
  }

  async release() {
    await this.#inTurn(() => this.#shared.scorer.session.release());
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#queue.then(work).then(() => this.#events.splice(0));
    this.#queue = done.catch(() => {});
    return done;
  }

  #newStream() {
    return {
      roster: new Roster(this.#shared),
      compass: new Compass(this.#shared.settings, this.#up ?? this.#source.up ?? "", Boolean(this.#up)),
      pairing: new Pairing(),
      gathered: /** @type {Map<string, Pose>} */ (new Map()),
      now: -Infinity,
    };
  }

  /** @param {number} time */
  async #advance(time) {
    if (time < this.#stream.now - this.#shared.settings.constants.engine.RESTART) await this.#flush();
    if (time > this.#stream.now) {
      await this.#takePairs();
      this.#stream.now = time;
    }
    for (const body of this.#stream.roster.popLost(time)) this.#events.push(...(await body.close(time)));
  }

  async #flush() {
    await this.#takePairs();
    for (const body of this.#stream.roster.popLost(Infinity))
      this.#events.push(...(await body.close(this.#stream.now)));
    this.#stream = this.#newStream();
  }

  async #takePairs() {
    const { gathered, pairing, now } = this.#stream;
    if (!gathered.size) return;
    this.#stream.gathered = new Map();
    await this.#take(pairing.frame(gathered, now, this.#shared.settings), now);
  }

  /** @param {Map<string, Pose>} poses @param {number} time */
  async #take(poses, time) {
    const { roster, compass, now } = this.#stream;
    for (const [name, pose] of poses) {
      const body = roster.bodies.get(name);
      if (!body || time > body.time) continue;
      poses.delete(name); // A repeat, or late.
      body.stall = { time, poses: time === body.stall.time ? body.stall.poses + Number(!same(pose, body.pose)) : 0 };
      if (body.stall.poses === this.#shared.settings.constants.engine.STALLED && this.#clock.sound) {
        console.warn("The frames' time has stopped while the body moves. Nothing is detected until it runs again.");
        roster.bodies.delete(name);
        this.#events.push(...(await body.close(now)));
      }
    }
    compass.look(time, [...poses.values()]);
    const due = roster
      .place(poses, time)
      .map((body) => ({ body, ticks: body.resample(time, compass.turned(body.pose)) }));
    for (let i = 0; due.some(({ ticks }) => ticks[i]); i++) {
      for (const { body, ticks } of due) if (ticks[i]) this.#events.push(...(await body.step(ticks[i], time)));
    }
  }
}
