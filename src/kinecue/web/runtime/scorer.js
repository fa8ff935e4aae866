// @ts-check
// Runs the graph, one tick of one body at a time.

import * as ort from "onnxruntime-web";
import { KinecueError } from "./model.js";
import { facing, swapped } from "./pairs.js";
import { range, sum } from "./poses.js";
/** @import { Pose, Row, Settings } from "./model.js" */

/** @typedef {{ last?: Pose, memory?: ort.Tensor }} State All that the graph remembers of a body. */

export class Scorer {
  /** @type {Map<string, number[][]>} By which joints are missing. */
  #weights = new Map();

  /** @param {Uint8Array} bytes @param {Settings} settings */
  static async open(bytes, settings) {
    ort.env.wasm.numThreads ??= 1;
    try {
      const session = await ort.InferenceSession.create(bytes, { freeDimensionOverrides: { ticks: 1, bodies: 1 } });
      return new Scorer(session, settings);
    } catch (cause) {
      throw new KinecueError(`onnxruntime-web cannot open the model (${cause}).`, { cause });
    }
  }

  /** @param {ort.InferenceSession} session @param {Settings} settings */
  constructor(session, settings) {
    this.session = session;
    this.settings = settings;
  }

  /** A pair gets the mean over both of its orders. @param {Pose} tick @param {State[]} states @returns {Promise<Row>} */
  async score(tick, states) {
    if (!this.settings.pairs) return this.#run(tick, states[0]);
    const first = await this.#run(facing(tick, this.settings), states[0]);
    const second = await this.#run(facing(swapped(tick), this.settings), states[1]);
    const [late, early, progress] = first.map((part, i) => part.map((x, j) => Math.fround(x + second[i][j]) / 2));
    return [late, early, progress];
  }

  /** @param {Pose} tick @param {State} state @returns {Promise<[number[], number[], number[]]>} */
  async #run(tick, state) {
    const { dims, memory, classes } = this.settings;
    const [now, joints] = [tick.includes(NaN) ? this.#filled(tick) : tick, tick.length / dims];
    const [before, both] = [state.last ?? now, new Float32Array(2 * tick.length)];
    for (let i = 0; i < now.length; i++) {
      const at = (i % dims) * 2 * joints + Math.floor(i / dims);
      both[at] = now[i];
      both[at + joints] = before[i];
    }
    const answer = await this.session.run({
      frames: new ort.Tensor(both, [1, 1, dims, 2 * joints]),
      memory: state.memory ?? new ort.Tensor(new Float32Array(memory[0] * memory[1]), [1, ...memory]),
    });
    [state.last, state.memory] = [now, answer.next_memory];
    const [scores, progress] = [answer.scores, answer.progress].map(({ data }) => [
      .../** @type {Float32Array} */ (data),
    ]);
    return [scores.slice(0, classes.length + 1), scores.slice(classes.length + 1), progress];
  }

  /** Each missing joint as the weighted mean of the others that best fits the training data. @param {Pose} tick */
  #filled(tick) {
    const { dims, precision } = this.settings;
    const missing = range(precision.length).filter((joint) => Number.isNaN(tick[joint * dims]));
    const weights = this.#weights.get(String(missing)) ?? this.#solve(missing);
    const filled = tick.slice();
    for (const [i, joint] of missing.entries()) {
      for (let axis = 0; axis < dims; axis++) {
        filled[joint * dims + axis] = weights[i].reduce(
          (total, w, j) => (w ? total + w * tick[j * dims + axis] : total),
          0,
        );
      }
    }
    return filled;
  }

  /** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. @param {number[]} missing */
  #solve(missing) {
    const rows = missing.map((joint) => [...this.settings.precision[joint]]);
    for (const [i, joint] of missing.entries()) {
      for (const row of rows.toSpliced(i, 1)) {
        const factor = row[joint] / rows[i][joint];
        for (let j = 0; j < row.length; j++) row[j] -= factor * rows[i][j];
      }
    }
    const weights = rows.map((row) => {
      for (const joint of missing) row[joint] = 0;
      const total = sum(row);
      return row.map((weight) => Math.fround(weight / total));
    });
    if (this.#weights.size >= 256) this.#weights.clear();
    this.#weights.set(String(missing), weights);
    return weights;
  }
}
