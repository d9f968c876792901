// What was last pressed, in any window. A window that Foundry has detached has its own document,
// focus and user activation, and the main window hears nothing of them.

/** @type {Set<Window>} */
const windows = new Set();
/** What was pressed, and all that it lay within then. @type {Loose[]} */
let pressed = [];
let clickedAt = -Infinity;

/** @param {Event} event */
function notice(event) {
  if (event.type === "click") clickedAt = performance.now();
  const path = /** @type {Loose[]} */ (event.composedPath());
  // A menu's entry belongs to whatever the menu was opened on.
  if (!path.some(({ id }) => id === "context-menu")) pressed = event.type === "keydown" ? [] : path;
}

/** @param {Window} opened */
function listenIn(opened) {
  windows.add(opened);
  for (const type of ["click", "contextmenu", "keydown"])
    opened.document.addEventListener(type, notice, { capture: true });
}

const hooks = /** @type {Loose} */ (Hooks);
listenIn(window);
hooks.on("openDetachedWindow", (/** @type {string} */ _id, /** @type {Window} */ opened) =>
  listenIn(opened),
);

function openWindows() {
  for (const each of windows) if (each.closed) windows.delete(each);
  return [...windows];
}

/** Whether the last press was a pointer's, on or within such an element. @param {string} selector */
export const pressedOn = (selector) => pressed.some((each) => each.matches?.(selector));

export const msSinceClick = () => performance.now() - clickedAt;

/** Whether a person has done something in the last few seconds. */
export const personIsActing = () =>
  openWindows().some(({ navigator }) => navigator.userActivation.isActive);

/** The element that the keyboard is in. */
export const focused = () =>
  /** @type {HTMLElement | null} */ (
    (openWindows().find((each) => each.document.hasFocus()) ?? window).document.activeElement
  );

/** Focus an element, and bring its window forward. @param {HTMLElement | null} element */
export function moveFocusTo(element) {
  if (element && !element.ownerDocument.hasFocus()) element.ownerDocument.defaultView?.focus();
  element?.focus();
}
