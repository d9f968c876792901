/** @typedef {Record<string, number | string | Wire.Text>} Values */

/**
 * The words for a key of ours, as plain text. A key ending in "One" is the singular.
 * @param {string} key @param {Values} [values] @returns {string}
 */
export function t(key, values = {}) {
  const full = `BLEEDOUT.${key}`;
  const singular = values.count === 1 && game.i18n.has(`${full}One`);
  const plain = Object.entries(values).filter(([, value]) => typeof value !== "object");
  const names = Object.fromEntries(plain);
  const filled = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "object" ? say(value, names) : String(value),
  ]);
  return game.i18n.format(singular ? `${full}One` : full, Object.fromEntries(filled));
}

/** @param {Wire.Text} text @param {Values} [names] */
export const say = (text, names = {}) => t(text.key, { ...names, ...text.values });

/** @param {string} words */
export const escaped = (words) => foundry.utils.escapeHTML(words);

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
