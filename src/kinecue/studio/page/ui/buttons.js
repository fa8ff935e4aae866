// @ts-check
// What holds for every button and link: a double click is one action, and a click does not keep the keyboard.

addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element && event.target.closest("button, a");
    // A click that a key caused has no count, and someone who moves by keys needs the focus to stay.
    if (!(button instanceof HTMLElement) || !event.detail) return;
    button.blur();
    // The second click may land on whatever button the first one put under the pointer.
    if (event.detail > 1 && !("repeats" in button.dataset)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);
