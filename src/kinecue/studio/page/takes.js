// @ts-check
// Pointing at a take. A name alone is not enough: after a rename or a delete, it may be another take's.

import { state } from "./state.js";

/** @import { TakeRef } from "./types.js" */

/** @param {TakeRef} take */
export const refOf = ({ name, id }) => ({ name, id });

/** @type {(a?: TakeRef | null, b?: TakeRef | null) => boolean} */
export const isSame = (a, b) => a?.name === b?.name && a?.id === b?.id;

/**
 * The take itself, or else the one that holds its frames now.
 * @param {TakeRef} wanted
 */
export function findTake(wanted) {
  const { takes } = state.project;
  return takes.find((take) => isSame(take, wanted)) ?? takes.find((take) => take.id === wanted.id);
}

/**
 * @param {TakeRef} take
 * @param {{ at?: string, body?: string }} [place]
 */
export const labelLink = ({ name, id }, place = {}) => `#label?${new URLSearchParams({ take: name, id, ...place })}`;
