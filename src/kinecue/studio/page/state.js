// @ts-check
// What the page knows, and who wants to hear when it changes.

import { get, opened } from "./api.js";

/**
 * @import { Editor } from "./label/editor.js"
 * @import { Feed, Project, Take } from "./types.js"
 *
 * @typedef {object} Own
 * @property {boolean} connected
 * @property {Project} project
 * @property {string} view
 * @property {URLSearchParams} query
 * @property {Take | null} take The one that is open for labelling.
 * @property {number[]} corrected The live events that have been saved with their right label.
 * @property {Editor | null} editor Sent again whenever anything in it changes.
 *
 * @typedef {Feed & Own} State
 */

export const state = /** @type {State} */ (/** @type {Partial<State>} */ ({ take: null, editor: null, corrected: [] }));
/** @type {[string[], (state: State) => void][]} */
const listeners = [];

/**
 * Call `listener` after any of `keys` changes, once all of them are known.
 * @param {string} keys With spaces between.
 * @param {(state: State) => void} listener
 */
export function on(keys, listener) {
  listeners.push([keys.split(" "), listener]);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const [keys, listener] of listeners) {
    if (keys.some((key) => key in changes) && keys.every((key) => key in state)) listener(state);
  }
}

let asked = 0;
let answered = 0;

/** Look at the folder again. Other tabs and programs change it too. */
export async function refreshProject() {
  const turn = ++asked;
  /** @type {Project} */
  const project = await get("project");
  opened.folder ??= project.folder;
  if (project.folder !== opened.folder) return location.reload();
  if (turn < answered) return;
  answered = turn;
  if (JSON.stringify(project) !== JSON.stringify(state.project)) update({ project });
}

export const trainingTakes = () => state.project.takes.filter((take) => take.labels && !take.for_testing);

/** Labels by gesture. By default, over the takes that are trained on. */
export function gestureCounts(takes = trainingTakes()) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [gesture, count] of takes.flatMap((take) => Object.entries(take.labels ?? {}))) {
    counts.set(gesture, (counts.get(gesture) ?? 0) + count);
  }
  return new Map([...counts].sort(([a], [b]) => a.localeCompare(b)));
}
