// Building the page. Users' text only ever becomes text nodes, never markup.

export const $ = (id) => document.getElementById(id);

/** An element. `properties` are set on it, except `colour`, which its style sheet reads as --colour. */
export function el(tag, { colour, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (colour) element.style.setProperty("--colour", colour);
  element.append(...children.filter((child) => child !== null && child !== false && child !== undefined));
  return element;
}

/** Set an element's text, and hide it if there is none. */
export function say(element, text) {
  element.textContent = text || "";
  element.hidden = !text;
}

export function toast(text, kind = "note") {
  const toasts = $("toasts");
  [...toasts.children].find((other) => other.textContent === text)?.remove();
  const note = el("div", { className: `toast ${kind}`, onclick: () => note.remove() }, text);
  toasts.append(note);
  setTimeout(() => note.remove(), kind === "problem" ? 12000 : 6000);
}

/** Seconds as `m:ss`, or `h:mm:ss`. */
export function clock(seconds, digits = 0) {
  const scale = 10 ** digits;
  const units = Math.round(Math.max(0, seconds) * scale);
  const minutes = Math.floor(units / scale / 60);
  const rest = ((units - minutes * 60 * scale) / scale).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const takeTitle = (name) => name.replace(/\.csv$/i, "");
export const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** A cleared context that draws in CSS pixels at the screen's full resolution, with the canvas's width and height. */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return [context, width, height];
}

/** A function that has `draw` called once before the next repaint, however often it is itself called. */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}
