import { strict } from "./strict.js";
import { getProperty, mergeObject } from "./utils.js";

const translations = {};

export const addTranslations = (more) => mergeObject(translations, more);

const has = (key) => typeof getProperty(translations, key) === "string";

/** A missing key comes back as it is. */
const localize = (key) => (has(key) ? getProperty(translations, key) : key);

export const i18n = strict("game.i18n", {
  lang: "en",
  translations,
  has,
  localize,
  format: (key, data = {}) => localize(key).replace(/{([^}]+)}/g, (_, name) => data[name]),
  getListFormatter: ({ style = "long", type = "conjunction" } = {}) =>
    new Intl.ListFormat("en", { style, type }),
});
