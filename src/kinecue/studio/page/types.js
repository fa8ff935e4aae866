// @ts-check
// What the server sends. Only the type checker reads this file.

/**
 * A take as it was when the page learned of it. Its `id` comes from its frames, and so outlasts a rename.
 * @typedef {{ name: string, id: string }} TakeRef
 * @typedef {{ stated: Settings, video: Settings | null, version: string }} Reading What kinecue.toml says, and how a video is tracked.
 * @typedef {TakeRef & { for_testing: boolean, reading: Reading, labels: Record<string, number> | null, problem?: string }} Take
 * @typedef {{ id: string, name: string, trained: number, current: boolean }} StoredModel
 * @typedef {Record<string, string | number | boolean | null>} Settings
 *
 * @typedef {object} Project
 * @property {string} folder
 * @property {Take[]} takes
 * @property {StoredModel[]} models The newest first.
 * @property {string | null} results Changes whenever the results to show do.
 * @property {string | null} given The source from the command line.
 * @property {Record<string, number[]>} layouts
 * @property {string[]} demo_gestures
 * @property {{ source?: Settings, record?: Settings, train?: Settings }} settings
 * @property {string} problem
 */

/**
 * @typedef {{ label: string, start: number, end: number, body: string, partner?: string, rejected?: boolean, offer?: Label }} Label
 * @typedef {{ start: number, end: number }} Span
 * @typedef {{ option: string, problem: string, choices: string[] }} Question
 * @typedef {{ joints: string[], dims: number, bones: number[][], up: string, aspect?: number }} Figure
 * @typedef {{ times: number[], bodies: string[][], joints: string }} Part
 *
 * @typedef {object} Outline
 * @property {number} duration
 * @property {number | null} fps
 * @property {Figure} figure With an `aspect`, joints are shares of the footage's width and height.
 * @property {string[]} bodies
 * @property {string[]} curves
 * @property {number[]} parts The time at which each part begins.
 */

/**
 * @typedef {{ name: string, labelled: number, found: number, missed: number, false: number }} Tally
 * @typedef {Label & { take: TakeRef, kind: "miss" | "false event" | "mistimed", cause: string }} Mistake
 * @typedef {{ seconds: number, takes: number, delay: number | null, gestures: Tally[], mistakes: Mistake[] }} Measured
 * @typedef {{ measured: Measured | null, advice: string[] }} Results
 */

/**
 * @typedef {object} LiveEvent
 * @property {"start" | "end"} type
 * @property {number} id
 * @property {string} label
 * @property {string} body
 * @property {number} start
 * @property {number | null} end
 * @property {number} confidence
 * @property {number} detected_at
 * @property {number} count Which repetition of its set this is.
 * @property {string} [partner]
 * @property {boolean} kept Whether its frames are still there to be saved.
 *
 * @typedef {object} Recording
 * @property {string} take
 * @property {number} seconds
 * @property {Settings} form What was asked for.
 * @property {string[]} notes
 * @property {"waiting" | "countdown" | "rest" | "gesture" | "free" | "open"} phase
 * @property {string | null} [gesture]
 * @property {number} [left]
 * @property {number} [length]
 * @property {number} [done]
 * @property {number} [total]
 *
 * @typedef {object} Training
 * @property {boolean} running
 * @property {string} [stage]
 * @property {number} [done]
 * @property {number} [total]
 * @property {string | null} [problem]
 * @property {Question & { take: TakeRef }} [question] What would mend the problem.
 *
 * @typedef {object} Feed
 * @property {{ kind: string, title: string, signal: string, problem: string, is_file: boolean }} source
 * @property {{ skipped: number, stale: number } | null} losses
 * @property {{ id: string | null, name: string | null, classes: string[], lookahead: number, pairs: boolean, joints: string | null, problem: string }} model
 * @property {number} sensitivity
 * @property {number | null} gap
 * @property {Recording | null} recording
 * @property {{ take: TakeRef | null, labels: number, notes: string[] } | null} recorded
 * @property {{ given: string[], osc?: string, ws?: string, problem: string }} outputs
 * @property {Training} training
 * @property {{ from: string, to: string } | null} renamed The latest change of a gesture's name.
 * @property {LiveEvent[]} events The newest first.
 * @property {Record<number, number>} progress By open event, from 0 to 1.
 * @property {[string, string][]} poses Each body in view, with its joints.
 * @property {[string, number][]} scores
 * @property {{ fps: number, cost: number } | null} pace
 * @property {{ rows: number, columns: number, room: number, pixels: string } | null} picture
 */

export {};
