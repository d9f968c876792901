import { stored } from "./stored.js";

/** @typedef {Record<string, number | string | Wire.Text>} Values */

/**
 * The words for a key, as plain text. A key ending in "One" is the singular.
 * @param {string} key @param {Values} [values] @returns {string}
 */
export function t(key, values = {}) {
  // The language comes first, singular or not, so that a rule file can't replace its words.
  const find = translated(key) === undefined ? rulesetWords : translated;
  const words = (values.count === 1 && find(`${key}One`)) || find(key);
  return (words ?? `BLEEDOUT.${key}`).replace(/{([^{}]+)}/g, (blank, name) => {
    if (!Object.hasOwn(values, name)) return blank;
    const value = values[name];
    return typeof value === "object" ? say(value, namesAmong(values)) : String(value);
  });
}

/** @param {Values} values */
const namesAmong = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => typeof value !== "object"));

/** @param {Wire.Text} text @param {Values} [names] */
export const say = (text, names = {}) => t(text.key, { ...names, ...text.values });

/** For words that may be left out, such as a hint. @param {string} key */
export const hasWords = (key) => (translated(key) ?? rulesetWords(key)) !== undefined;

/** @param {string} words */
export const escaped = (words) => foundry.utils.escapeHTML(words);

/** A change of language reloads the page. @type {Map<string, string>} */
const known = new Map();

/** @param {string} key */
function translated(key) {
  const full = `BLEEDOUT.${key}`;
  if (!known.has(key) && game.i18n.has(full)) known.set(key, game.i18n.localize(full));
  return known.get(key);
}

/** They come from a world setting, so every client has them, with or without the daemon. @param {string} key @returns {string | undefined} */
function rulesetWords(key) {
  /** @type {{ rulesets?: Wire.RulesetInfo[], oldWords?: Record<string, string> }} */
  const { rulesets = [], oldWords } = stored("rulebooks");
  const info = rulesets.find(({ id }) => key.startsWith(`${id}.`));
  const found = [info?.words[key.slice(info.id.length + 1)], oldWords?.[key]];
  return found.find((words) => typeof words === "string");
}
