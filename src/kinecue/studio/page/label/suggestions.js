// @ts-check
// A model's detections in a take, less those that are labelled already or were rejected.

/** @import { Label, Span } from "../types.js" */

/** @type {(a: Span, b: Span) => number} */
const shared = (a, b) => Math.min(a.end, b.end) - Math.max(a.start, b.start);

/** @type {(a: Span, b: Span) => boolean} */
export const overlap = (a, b) => shared(a, b) > 1e-6;

/** @type {(a: Label, b: Label) => boolean} */
const sameBody = (a, b) => !a.body || !b.body || a.body === b.body;

/**
 * Another model draws the same mistake a little differently.
 * @type {(offer: Label, rejected: Label) => boolean}
 */
const repeats = (offer, rejected) =>
  offer.label === rejected.label && sameBody(offer, rejected) && shared(offer, rejected) > (offer.end - offer.start) / 2;

/**
 * The part of an `offer` that no label covers, if that is half of it or more.
 * @type {(offer: Label, labels: Label[]) => Label[]}
 */
function uncovered(offer, labels) {
  const part = { ...offer, offer };
  for (const label of labels) {
    if (!overlap(label, part) || !sameBody(label, offer)) continue;
    if (label.start - part.start > part.end - label.end) part.end = label.start;
    else part.start = label.end;
  }
  return part.end - part.start >= (offer.end - offer.start) / 2 ? [part] : [];
}

export class Suggestions {
  #offers;
  /** @type {{ labels?: Label[], open: Label[] }} */
  #known = { open: [] };

  /** @param {Label[]} offers */
  constructor(offers) {
    this.#offers = offers;
  }

  /**
   * Worked out once for each state of the file, since a long take has thousands of both.
   * @param {{ labels: Label[], rejected: Label[] }} file
   */
  open({ labels, rejected }) {
    if (this.#known.labels !== labels) {
      const wanted = this.#offers.filter((offer) => !rejected.some((other) => repeats(offer, other)));
      this.#known = { labels, open: wanted.flatMap((offer) => uncovered(offer, labels)) };
    }
    return this.#known.open;
  }
}
