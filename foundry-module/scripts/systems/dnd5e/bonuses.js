// What D&D 5e would add to a death save and to a Medicine check, gathered as its own rolls gather it.
import { ACTOR, numberAt } from "../../sheets/adapter.js";
import { exists, relyOn } from "../../sheets/wrap.js";

/**
 * @typedef {object} Gathered
 * @property {string[]} save The formulas that are added to a death save.
 * @property {number} edge 1 for advantage on it, and -1 for disadvantage.
 * @property {number} penalty From exhaustion, as a number below 0.
 * @property {string[]} check The formulas that are added to Medicine.
 * @property {number} checkPenalty What the skill's total doesn't have yet.
 */

const DIE = /\b(\d*)d(\d+)(?:[a-z]+[<>=]*\d*)*/gi;
const COMBINE = "dnd5e.dataModels.shared.D20RollModificationField.combineFields";

const system = () => /** @type {Loose} */ (globalThis).dnd5e;

export const isVersion5 = () => Number.parseInt(game.system.version, 10) < 6;

/** Where the death save's own bonus is kept, and the bonus to all saves. */
export const bonusPaths = () =>
  isVersion5()
    ? ["system.attributes.death.bonuses.save", "system.bonuses.abilities.save"]
    : ["system.attributes.death.roll.bonus", "system.rolls.ability.save.bonus"];

export function relyOnBonuses() {
  const own = isVersion5()
    ? [`${ACTOR}.addRollExhaustion`]
    : [`${ACTOR}.conditionRollReduction`, COMBINE];
  for (const target of ["dnd5e.utils.simplifyBonus", ...own]) relyOn(target);
}

/** @param {Loose} actor @returns {Record<string, number>} */
export function rollBonuses(actor) {
  const { save, edge, penalty, check, checkPenalty } = (isVersion5() ? from5 : from6)(actor);
  const proficiency = actor.flags.dnd5e?.diamondSoul ? (actor.system.attributes.prof ?? 0) : 0;
  const { flat, die } = split(actor, save);
  const [total, bonus = 0] = ["total", "bonus"].map((key) =>
    numberAt(actor, `system.skills.med.${key}`),
  );
  return {
    save_bonus: flat + proficiency + penalty,
    save_die: die,
    save_edge: edge,
    // The skill's own bonus leaves out each formula that has dice in it.
    ...(total !== undefined && {
      medicine: total - bonus + Math.trunc(average(joined(actor, check))) + checkPenalty,
    }),
  };
}

/** @param {Loose} actor @returns {Gathered} */
function from5(actor) {
  const { abilities, bonuses, skills } = actor.system;
  const data = { exhaustion: 0 };
  actor.addRollExhaustion?.([], data);
  const own = [skills?.med, abilities?.[skills?.med?.ability]].map((each) => each?.bonuses?.check);
  return {
    save: storedBonuses(actor),
    edge: numberAt(actor, "system.attributes.death.roll.mode") ?? 0,
    penalty: data.exhaustion,
    check: [...own, bonuses?.abilities?.check, bonuses?.abilities?.skill],
    checkPenalty: data.exhaustion,
  };
}

/** An effect may be a rule that holds only for some rolls, so the system is asked. @param {Loose} actor @returns {Gathered} */
function from6(actor) {
  const penalty = actor.conditionRollReduction ?? 0;
  const { ability, proficient, bonus } = actor.system.skills?.med ?? {};
  if (!exists(COMBINE))
    return { save: storedBonuses(actor), edge: 0, penalty, check: [bonus], checkPenalty: 0 };
  const field = system().dataModels.shared.D20RollModificationField;
  /** @param {string} category @param {object} roll @param {string[]} paths */
  const combined = (category, roll, paths) => {
    const rollData = { ...actor.getRollData({ roll: true }), roll };
    return field.combineFields(actor.system, paths, { rules: { category, actor, rollData } });
  };
  const saves = [
    field.combineFields(actor.system, ["attributes.death.roll"]),
    combined("save", { proficient: false, type: "death" }, ["rolls.ability.save"]),
  ];
  const check = combined(
    "check",
    { ability, proficient: proficient >= 1, skill: "med", type: "skill" },
    [
      `abilities.${ability}.check.roll`,
      "rolls.ability.check",
      "rolls.ability.skill",
      "skills.med.roll",
    ],
  );
  const any = (/** @type {string} */ key) => Number(saves.some((each) => each[key]));
  return {
    save: saves.map((each) => each.bonus),
    edge: any("advantage") - any("disadvantage"),
    penalty,
    check: [check.bonus],
    checkPenalty: 0,
  };
}

/** @param {Figure} actor @returns {Loose[]} */
const storedBonuses = (actor) => bonusPaths().map((at) => foundry.utils.getProperty(actor, at));

/** One formula with no references, since a reference may stand for dice. @param {Loose} actor @param {string[]} parts */
function joined(actor, parts) {
  const formula = parts.filter(Boolean).join(" + ");
  if (!formula.includes("@")) return formula;
  return Roll.replaceFormulaData(formula, actor.getRollData(), { missing: "0" });
}

/**
 * The rules can roll one d4, which is what Bless adds and Bane takes. Other dice count as their
 * average.
 * @param {Loose} actor @param {string[]} parts
 */
function split(actor, parts) {
  const formula = joined(actor, parts);
  const d4 = [...formula.matchAll(DIE)].find(([text]) => /^1?d4$/i.test(text));
  if (d4) {
    const [before, after] = [formula.slice(0, d4.index), formula.slice(d4.index + d4[0].length)];
    const [flat, withOne] = [0, 1].map((face) => average(before + face + after));
    const sign = withOne - flat;
    if (Math.abs(sign) === 1) return { flat: Math.trunc(flat), die: sign * 4 };
  }
  return { flat: Math.trunc(average(formula)), die: 0 };
}

/** The system's own simplifier gives 0 for a formula with any dice. @param {string} formula @returns {number} */
function average(formula) {
  const plain = formula.replace(DIE, (_die, count, faces) =>
    String((Number(count || 1) * (Number(faces) + 1)) / 2),
  );
  return system().utils?.simplifyBonus?.(plain) ?? 0;
}
