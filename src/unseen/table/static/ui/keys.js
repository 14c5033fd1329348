// A key presses the button that names it in `aria-keyshortcuts`, so every shortcut is also a click, and the reverse.

/** @param {() => void} onEscape */
export function listenForKeys(onEscape) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const typing = /** @type {Element} */ (event.target).closest("input:not([type=checkbox]), textarea, select");
    if (event.key === "Escape") {
      if (typing instanceof HTMLElement) typing.blur();
      else onEscape();
      return;
    }
    if (typing) return;
    const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(spelling(event))}"]`);
    if (button instanceof HTMLElement) {
      event.preventDefault();
      button.click();
    }
  });
}

/** @param {KeyboardEvent} event */
function spelling(event) {
  const letter = /^[a-z]$/i.test(event.key);
  const control = event.ctrlKey || event.metaKey ? "Control+" : "";
  return control + (letter && event.shiftKey ? "Shift+" : "") + (letter ? event.key.toUpperCase() : event.key);
}
