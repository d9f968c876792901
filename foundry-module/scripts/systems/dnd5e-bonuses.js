// What D&D 5e would add to a death save and to a Medicine check.
import { numberAt } from "./adapter.js";

const DICE = /(-?)\s*\b(\d*)d(\d+)\b/g;

/**
 * The rules can roll one d4, which is what Bless adds and Bane takes. Other dice count as their
 * average.
 * @param {Figure} actor @returns {Record<string, number>}
 */
export function rollBonuses(actor) {
  const { attributes, bonuses } = actor.system;
  const formula = [attributes?.death?.bonuses?.save, bonuses?.abilities?.save].filter(Boolean);
  const { flat, dice } = split(actor, formula.join(" + "));
  const rolled = dice.find(({ count, faces }) => count === 1 && faces === 4);
  const averages = dice
    .filter((die) => die !== rolled)
    .map(({ sign, count, faces }) => (sign * count * (faces + 1)) / 2);
  const average = Math.trunc(averages.reduce((sum, each) => sum + each, 0));
  const proficiency = actor.flags.dnd5e?.diamondSoul ? (attributes.prof ?? 0) : 0;
  const medicine = numberAt(actor, "system.skills.med.total");
  const penalty = exhaustionPenalty(actor);
  return {
    save_bonus: flat + average + proficiency - penalty,
    save_die: rolled ? rolled.sign * rolled.faces : 0,
    save_edge: numberAt(actor, "system.attributes.death.roll.mode") ?? 0,
    ...(medicine !== undefined && { medicine: medicine - penalty }),
  };
}

/** The system's own simplifier gives 0 for a formula with any dice. @param {Loose} actor @param {string} formula */
function split(actor, formula) {
  if (!formula) return { flat: 0, dice: [] };
  const dice = [...formula.matchAll(DICE)].map(([, minus, count, faces]) => ({
    sign: minus ? -1 : 1,
    count: Number(count || 1),
    faces: Number(faces),
  }));
  const { simplifyBonus } = /** @type {Loose} */ (globalThis).dnd5e.utils;
  return { flat: simplifyBonus(formula.replace(DICE, "$1 0"), actor.getRollData()), dice };
}

/** Under the 2024 rules, each level lowers every d20 test. @param {Loose} actor @returns {number} */
function exhaustionPenalty(actor) {
  const data = { exhaustion: 0 };
  actor.addRollExhaustion?.([], data);
  return -data.exhaustion;
}
