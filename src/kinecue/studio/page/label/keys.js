// @ts-check
// The keyboard in the label view.

import { state } from "../state.js";
import { chooseByNumber } from "./gestures.js";

/**
 * @import { Editor } from "./editor.js"
 * @import { Timeline } from "./timeline.js"
 */

/** @param {Timeline} timeline */
export function listenToKeys(timeline) {
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (state.view !== "label" || !state.editor || event.altKey || target.closest("input, select, dialog")) return;
    if (event.key === "Enter" && target.closest("a, button")) return;
    const action = actionFor(event, state.editor, timeline);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @type {(event: KeyboardEvent, editor: Editor, timeline: Timeline) => (() => void) | undefined} */
function actionFor({ key, shiftKey, ctrlKey, metaKey }, editor, timeline) {
  const { player, file } = editor;
  const name = key.toLowerCase();
  if (ctrlKey || metaKey) return { z: () => (shiftKey ? file.redo() : file.undo()), y: () => file.redo() }[name];
  if (/^[1-9]$/.test(key)) return () => chooseByNumber(+key);
  const nudge = (/** @type {number} */ direction) => {
    player.pause();
    player.seek(player.time + direction * (shiftKey ? 1 : 1 / (editor.outline.fps ?? 30)));
  };
  return {
    " ": () => player.toggle(),
    enter: () => editor.play(),
    arrowleft: () => nudge(-1),
    arrowright: () => nudge(1),
    arrowup: () => editor.step(-1),
    arrowdown: () => editor.step(1),
    home: () => player.seek(0),
    end: () => player.seek(editor.duration),
    i: () => editor.markStart(),
    o: () => editor.markEnd(),
    s: () => editor.edit({ start: player.time }),
    e: () => editor.edit({ end: player.time }),
    a: () => editor.acceptSelected(),
    delete: () => editor.remove(),
    backspace: () => editor.remove(),
    escape: () => {
      editor.mark = null;
      editor.select(null);
    },
    "+": () => timeline.zoom(0.6),
    "=": () => timeline.zoom(0.6),
    "-": () => timeline.zoom(1 / 0.6),
  }[name];
}
