// The ways in which one helper can take up an offer. Odds are looked up, never worked out.
import { say, t } from "../core/i18n.js";

/** @typedef {{ dose: boolean, how: string, odds: string }} Way */

/** @param {Wire.Offer} offer @param {Wire.Helper} helper @returns {Way[]} */
export function waysToHelp({ help, aid }, helper) {
  if (help) return fromHelp(help, helper);
  return aid ? fromAid(aid, helper) : [{ dose: false, how: "", odds: "" }];
}

/** @param {Wire.Help} help @param {Wire.Helper} helper */
function fromHelp({ ways, derived }, { scores: own, hp, max_hp, dose }) {
  /** @type {Record<string, number>} */
  const scores = { ...own, hp: hp ?? NaN, max_hp: max_hp ?? NaN };
  /** NaN stands for unknown. @param {string} name @param {string[]} [via] @returns {number} */
  const score = (name, via = []) => {
    if (Object.hasOwn(scores, name)) return scores[name];
    if (!Object.hasOwn(derived, name) || via.includes(name)) return NaN;
    return derived[name].values[score(derived[name].source, [...via, name])] ?? NaN;
  };
  const open = ways.filter(({ carrying }) => (carrying ?? Boolean(dose)) === Boolean(dose));
  return open.map((way) => {
    const parts = way.bonus.map((names) => Math.max(...names.map((name) => score(name))));
    const bonus = parts.reduce((sum, part) => sum + part, 0);
    return {
      dose: way.dose,
      how: say(way.explain, { bonus: Number.isFinite(bonus) ? bonus : "?" }),
      odds: way.odds[bonus] ?? "",
    };
  });
}

/** @param {Wire.Aid} aid @param {Wire.Helper} helper */
function fromAid(aid, { scores, talents, dose }) {
  const score = scores[aid.score];
  const most = aid.dice - Math.max(0, ...talents.map((each) => aid.fewer_for_talent[each] ?? 0));
  return (dose && aid.fewer_for_dose ? [false, true] : [false]).map((dosed) => {
    const dice = dosed ? most - aid.fewer_for_dose : most;
    const byScore = aid.odds[dice] ?? [];
    return {
      dose: dosed,
      how: t(aid.explain, { dice, score: score ?? "?" }),
      odds: byScore[Math.clamp(score, 0, byScore.length - 1)] ?? "",
    };
  });
}
