// A gesture keeps its colour in every view.

const PALETTE = ["#4cc9f0", "#ffb347", "#b693ff", "#5fdf9f", "#ff7fa8", "#f2e268", "#7c9dff", "#ff8f6b", "#55d6cf", "#c6dd7a"];
const given = new Map();

export function colourOf(gesture) {
  const key = gesture.toLowerCase();
  if (!given.has(key)) given.set(key, PALETTE[given.size % PALETTE.length]);
  return given.get(key);
}

const style = getComputedStyle(document.documentElement);

/** A colour of the style sheet, for canvases. */
export const theme = (name) => style.getPropertyValue(`--${name}`).trim();
