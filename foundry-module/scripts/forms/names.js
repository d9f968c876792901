import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";

const MOST_NAMED = 8;

/** "Grom, Brunka, and Lorens". @param {Figure[]} figures @returns {string} */
export function namesOf(figures) {
  const names = figures.slice(0, MOST_NAMED).map((actor) => appearance(actor).name);
  const count = figures.length - names.length;
  return game.i18n.getListFormatter().format(count ? [...names, t("form.more", { count })] : names);
}
