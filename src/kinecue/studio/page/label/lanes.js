// @ts-check
// Labels that share time share the height of their row.

/** @import { Label } from "../types.js" */

/**
 * Each label's top and bottom.
 * @param {Label[]} labels By start.
 * @param {number[]} row The top and bottom of them all.
 */
export function stacked(labels, [top, bottom]) {
  /** @type {Map<Label, number[]>} */
  const places = new Map();
  /** @type {[Label, number][]} Those that overlap one another, each with its lane. */
  let cluster = [];
  /** @type {number[]} How far each lane is taken. */
  let ends = [];
  const place = () => {
    const height = (bottom - top) / ends.length;
    for (const [label, lane] of cluster) places.set(label, [top + lane * height, top + (lane + 1) * height]);
    [cluster, ends] = [[], []];
  };
  for (const label of labels) {
    const isFree = (/** @type {number} */ end) => end <= label.start + 1e-6;
    if (ends.every(isFree)) place();
    const lane = ends.some(isFree) ? ends.findIndex(isFree) : ends.length;
    ends[lane] = label.end;
    cluster.push([label, lane]);
  }
  place();
  return places;
}
