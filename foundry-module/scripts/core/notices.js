import { escaped } from "./i18n.js";

/** The one notice of ours that stays up, and what it says. @type {{ notice: Loose, lines: string[], error: boolean } | null} */
let standing = null;

/**
 * Foundry draws a notification as HTML, and names must stay text.
 * @param {"info" | "warn" | "error"} level @param {string} words @param {boolean} [permanent]
 */
export function notify(level, words, permanent = false) {
  if (permanent) keepUp(words, level === "error");
  else ui.notifications[level](escaped(words), { console: false });
}

/**
 * Foundry shows five notices and queues the rest, so all that stay up share one.
 * @param {string} words @param {boolean} error
 */
function keepUp(words, error) {
  const lines = [words];
  if (standing && ui.notifications.has(standing.notice)) {
    ui.notifications.remove(standing.notice);
    lines.push(...standing.lines.filter((line) => line !== words));
    error ||= standing.error;
  }
  const html = `<div class="bleedout-notice">${lines.map((line) => `<p>${escaped(line)}</p>`).join("")}</div>`;
  const options = { permanent: true, console: false };
  standing = { notice: ui.notifications[error ? "error" : "warn"](html, options), lines, error };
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
