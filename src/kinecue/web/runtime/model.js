// @ts-check
// Kinecue's runtime for browsers and Node.js: joints in, events out. It gives the events of the Python package.

/** @typedef {Float32Array} Pose The coordinates of one joint after another. A missing joint is wholly NaN. */
/** @typedef {[late: number[], early: number[] | null, progress: number[]]} Row One tick's scores. */

/**
 * @typedef {object} Source A layout that frames may have.
 * @property {string[]} joints
 * @property {number[]} picked Where the model's joints are among them.
 * @property {[root: number, neighbours: number[]][]} roots The joints that may truly be at the origin.
 * @property {boolean} limbed
 * @property {string | null} up The up axis until the bodies show another.
 */

/**
 * @typedef {object} Axes
 * @property {string | null} up The model's.
 * @property {string} right
 * @property {number} handed
 * @property {string[]} lying With the two before, how the bodies stood in training.
 * @property {string[]} names
 * @property {string[]} usual The up axes that trackers use.
 * @property {boolean} able Whether these joints show anything about axes.
 * @property {number[][][]} vectors For each of a posture's vectors, the pairs of joints that it is the mean of.
 * @property {number} depth How far z is trusted.
 * @property {Record<string, { matrices: number[][][], names: Record<string, string> }>} turns By a source's up axis:
 *   the matrix for each of `2 * away + flipped`, and what its axes are called in the model.
 */

/**
 * @typedef {object} Settings What `kinecue export` adds to a model's metadata.
 * @property {string[]} classes Score column 0 is background, and these follow.
 * @property {number} dims
 * @property {number} rate Ticks a second.
 * @property {number} delay The look-ahead in ticks.
 * @property {number[][]} groups Score columns that exclude each other. Empty if all do.
 * @property {number} pairs How near two bodies must be to be paired, or 0 for a model of single bodies.
 * @property {string} layout The default for frames.
 * @property {string} ownLayout The joints that the model uses.
 * @property {Record<string, Source>} layouts
 * @property {{ kind: "pose" | "hand", layout: string, up: string, model: string } | null} camera
 * @property {[number, number]} memory The shape of the graph's memory.
 * @property {number[][]} precision The inverse covariance of the joints.
 * @property {Record<"threshold" | "early_threshold" | "membership" | "begun", number>
 *   & Record<"needed" | "gap" | "reach", number[]>} decoder The lists are by column, in ticks.
 * @property {number[]} setGaps
 * @property {{ movement: number[], least_movement: number, least_body: number }[]} needs What each class must see.
 * @property {number[]} shares Each joint's share of the body.
 * @property {number} farJoint One that is seldom near the first.
 * @property {[far: number, fast: number]} jump
 * @property {number[]} trunk
 * @property {Axes} axes
 * @property {Record<string, Record<string, number>>} constants Those of the Python modules, which explain them.
 * @property {number[]} markers What trackers write for a joint that they did not find.
 */

export class KinecueError extends Error {
  name = "KinecueError";
}

/** @param {string | URL | ArrayBuffer | Uint8Array} model */
export async function bytesOf(model) {
  if (typeof model !== "string" && !(model instanceof URL)) return new Uint8Array(model);
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  try {
    if (files && !/^(https?|data|blob):/.test(String(model))) {
      return await files.readFile(String(model).startsWith("file:") ? new URL(model) : model);
    }
    const response = await fetch(model);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new KinecueError(`${model}: the model cannot be read (${cause}).`, { cause });
  }
}

/**
 * onnxruntime-web does not give out metadata, so it is read from the file: field 14, with a key and a value.
 * @param {Uint8Array} bytes
 * @returns {Settings}
 */
export function settingsOf(bytes) {
  const text = new TextDecoder();
  for (const entry of fields(bytes, 14)) {
    if (text.decode(fields(entry, 1)[0]) === "kinecue.web") return JSON.parse(text.decode(fields(entry, 2)[0]));
  }
  throw new KinecueError("this is not an exported model. Load the whole model.onnx that `kinecue export` writes.");
}

/** @param {Uint8Array} message A protobuf message of numbers and strings. @param {number} wanted */
function fields(message, wanted) {
  const found = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (message[at] & 127) * scale;
      if (!(message[at++] & 128)) return value;
    }
  };
  while (at < message.length) {
    const [tag, size] = [varint(), varint()];
    if ((tag & 7) !== 2) continue;
    if (tag >> 3 === wanted && at + size <= message.length) found.push(message.subarray(at, at + size));
    at += size;
  }
  return found;
}
