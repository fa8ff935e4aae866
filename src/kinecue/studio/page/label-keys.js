// The keyboard in the label view.

/** `context()` gives `{ editor, timeline, choose }`, or null while the keys mean nothing. */
export function listenToKeys(context) {
  addEventListener("keydown", (event) => {
    const tools = context();
    if (!tools || event.altKey || event.target.closest("input, select, dialog")) return;
    const action = actionFor(event, tools);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function actionFor({ key, shiftKey, ctrlKey, metaKey, target }, { editor, timeline, choose }) {
  const { player, file } = editor;
  const name = key.toLowerCase();
  if (ctrlKey || metaKey) return { z: () => (shiftKey ? file.redo() : file.undo()), y: () => file.redo() }[name];
  if (/^[1-9]$/.test(key)) return () => choose(key - 1);
  const nudge = (direction) => {
    player.pause();
    player.seek(player.time + direction * (shiftKey ? 1 : 1 / (player.outline.fps ?? 30)));
  };
  const { selected } = editor;
  return {
    " ": () => (player.playing ? player.pause() : player.play()),
    enter: selected && !target.closest("a, button") && (() => player.play(selected.start, selected.end)),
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
    a: () => editor.accept(editor.suggestions.filter((suggestion) => suggestion === selected)),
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
