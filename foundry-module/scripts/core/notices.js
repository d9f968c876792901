import { escaped } from "./i18n.js";

/**
 * Foundry draws a notification as HTML, and names must stay text.
 * @param {"info" | "warn" | "error"} level @param {string} words @param {boolean} [permanent]
 */
export function notify(level, words, permanent = false) {
  ui.notifications[level](escaped(words), { permanent, console: false });
}

/** @type {Set<string>} */
const told = new Set();

/** A warning that stays up, once for each page load. @param {string} words */
export function warnOnce(words) {
  if (!told.has(words)) notify("warn", words, true);
  told.add(words);
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));
