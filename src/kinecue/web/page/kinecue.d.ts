/** A joint's coordinates for each of `Detector.joints`. A missing joint is null. */
export type Joints = ArrayLike<ArrayLike<number | null> | null>;

/** An action started or ended. Every start gets one end with the same `id`. Times are seconds on your clock. */
export interface ActionEvent {
  type: "start" | "end";
  id: number;
  label: string;
  body: string;
  start: number;
  end: number | null;
  confidence: number;
  detected_at: number;
  ended_at?: number;
  /** This is the `count`-th repetition in this body's `set`-th set of this class. */
  set: number;
  count: number;
  /** The other body, for a model of pairs. */
  partner?: string;
}

/** How far the open event `id` has come, from 0 to 1. */
export interface Progress {
  type: "progress";
  id: number;
  label: string;
  body: string;
  time: number;
  value: number;
  partner?: string;
}

export interface Options {
  /** The joints come from `Tracker`. This sets `layout` and `up`. */
  camera?: boolean;
  /** The joints of a frame, such as "coco-17", if they are not those of the training data. */
  layout?: string;
  /** The up axis, such as "-y". It is otherwise worked out from the bodies. */
  up?: string;
  /** From -1 (fewest false events) to 1 (fewest misses), overall or by class, with "*" for the rest. */
  sensitivity?: number | Record<string, number>;
  /** The pause in seconds that ends a set of repetitions. */
  setGap?: number;
  onProgress?: (message: Progress) => void;
}

export class KinecueError extends Error {}

export class Detector {
  /** An exported model.onnx: its URL, its bytes or, on Node.js, its path. */
  static load(model: string | URL | ArrayBuffer | Uint8Array, options?: Options): Promise<Detector>;
  readonly classes: string[];
  /** The names of a frame's joints, in order. */
  readonly joints: string[];
  /** The MediaPipe landmarker that gives this model's joints, if any does, and the address of its .task file. */
  readonly camera: { kind: "pose" | "hand"; model: string; people: number } | null;
  /** Take one body at `time` seconds. A bad frame is rejected, and changes nothing. */
  push(joints: Joints, time: number, body?: string | number): Promise<ActionEvent[]>;
  /** Take one frame of any number of bodies, by id. */
  pushBodies(bodies: Map<string | number, Joints> | Record<string, Joints>, time: number): Promise<ActionEvent[]>;
  /** Let time pass with no frame. A body that has not been seen for over a second ends its open event. */
  advance(time: number): Promise<ActionEvent[]>;
  /** End the stream: close every open event and forget every body. */
  flush(): Promise<ActionEvent[]>;
  setSensitivity(sensitivity: number | Record<string, number>): void;
  /** Free the model's memory. The detector cannot be used afterwards. */
  release(): Promise<void>;
}

/** What `detectForVideo` of a PoseLandmarker or a HandLandmarker returns. */
export interface LandmarkerResult {
  landmarks: { x: number; y: number; z: number; visibility?: number }[][];
  worldLandmarks: { x: number; y: number; z: number }[][];
  handedness?: { categoryName: string; score: number }[][];
}

/** Turns MediaPipe's results for an unmirrored video into bodies with steady ids, as Kinecue does for video. */
export class Tracker {
  constructor(options?: { people?: number });
  bodies(result: LandmarkerResult, time: number, picture: { width: number; height: number }): Map<string, Joints>;
}
