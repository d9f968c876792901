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
