// What the page knows, and who wants to hear when it changes.

import { get, opened } from "./api.js";

export const state = {};
const listeners = [];

/** Call `listener` after any of `keys` changes, once all of them are known. */
export function on(keys, listener) {
  listeners.push([keys.split(" "), listener]);
}

export function update(changes) {
  Object.assign(state, changes);
  for (const [keys, listener] of listeners) {
    if (keys.some((key) => key in changes) && keys.every((key) => key in state)) listener(state);
  }
}

let asked = 0;

/** Look at the folder again. Other tabs and programs change it too. */
export async function refreshProject() {
  const turn = ++asked;
  const project = await get("project");
  opened.folder ??= project.folder;
  if (project.folder !== opened.folder) return location.reload();
  if (turn === asked && JSON.stringify(project) !== JSON.stringify(state.project)) update({ project });
}

export const trainingTakes = () => state.project.takes.filter((take) => take.labels && !take.for_testing);

/** Labels by gesture, over the takes that are trained on. */
export function gestureCounts() {
  const counts = new Map();
  for (const [gesture, count] of trainingTakes().flatMap((take) => Object.entries(take.labels))) {
    counts.set(gesture, (counts.get(gesture) ?? 0) + count);
  }
  return new Map([...counts].sort(([a], [b]) => a.localeCompare(b)));
}
