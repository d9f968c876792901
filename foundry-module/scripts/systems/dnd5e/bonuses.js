// A death save, a Constitution save and a Medicine check, each gathered as D&D 5e gathers it and in
// the shape that it hands to its hooks.
import { ACTOR } from "../../sheets/adapter.js";
import { exists, relyOn } from "../../sheets/wrap.js";

/**
 * @typedef {object} Source One of the things that shape a roll, in the system's own words.
 * @property {unknown} [bonus]
 * @property {boolean} [advantage]
 * @property {boolean} [disadvantage]
 * @property {number | null} [minimum]
 * @property {number | null} [maximum]
 */

const COMBINE = "dnd5e.dataModels.shared.D20RollModificationField.combineFields";
const SAVE_HOOKS = ["SavingThrow", "d20Test"];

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

/** @param {Loose} actor */
export function deathSave(actor) {
  const { attributes, abilities } = actor.system;
  const sources = [
    // Diamond Soul is proficiency in every save, so Constitution's is as good as any.
    { bonus: actor.flags.dnd5e?.diamondSoul && abilities?.con?.saveProf?.term },
    { bonus: isVersion5() && attributes.death?.bonuses?.save },
    ...fields(actor, ["attributes.death.roll"]),
    ...fields(actor, [], "save", { proficient: false, type: "death" }),
  ];
  return configOf(actor, sources, { hookNames: ["deathSave", ...SAVE_HOOKS], target: 10 });
}

/** @param {Loose} actor */
export function constitutionSave(actor) {
  const con = actor.system.abilities?.con ?? {};
  const roll = { ability: "con", proficient: con.proficient >= 1, type: "ability" };
  const sources = [
    ...[con.mod, con.saveProf?.term, isVersion5() && con.bonuses?.save].map((bonus) => ({ bonus })),
    ...fields(actor, ["abilities.con.save.roll"], "save", roll),
  ];
  return configOf(actor, sources, { hookNames: SAVE_HOOKS, ability: "con" });
}

/** @param {Loose} actor */
export function medicine(actor) {
  const skill = actor.system.skills?.med ?? {};
  const { ability } = skill;
  const score = actor.system.abilities?.[ability] ?? {};
  const roll = { ability, proficient: skill.proficient >= 1, skill: "med", type: "skill" };
  const own = isVersion5() ? [skill.bonuses?.check, score.bonuses?.check] : [];
  const sources = [
    ...[score.mod, skill.prof?.term, ...own].map((bonus) => ({ bonus })),
    ...fields(actor, [`abilities.${ability}.check.roll`, "skills.med.roll"], "check", roll),
  ];
  return configOf(actor, sources, {
    hookNames: ["skill", "abilityCheck", "d20Test"],
    reliableTalent: roll.proficient && actor.flags.dnd5e?.reliableTalent,
    ability,
    skill: "med",
  });
}

/**
 * What these fields give, with what all rolls of a category get. In version 6 an effect may be a
 * rule that holds only for some rolls, so the system is asked.
 * @param {Loose} actor @param {string[]} paths @param {"save" | "check"} [category] @param {Loose} [roll]
 * @returns {Source[]}
 */
function fields(actor, paths, category, roll) {
  const general = category ? [category, ...(roll.skill ? ["skill"] : [])] : [];
  const all = [...paths, ...general.map((kind) => `rolls.ability.${kind}`)];
  if (!isVersion5() && exists(COMBINE)) {
    const rollData = { ...actor.getRollData({ roll: true }), roll };
    const field = /** @type {Loose} */ (globalThis).dnd5e.dataModels.shared
      .D20RollModificationField;
    return [
      field.combineFields(actor.system, all, category && { rules: { category, actor, rollData } }),
    ];
  }
  const stored = all.map((path) => {
    const { bonus, mode, min, max } = Object(foundry.utils.getProperty(actor.system, path));
    return { bonus, advantage: mode > 0, disadvantage: mode < 0, minimum: min, maximum: max };
  });
  const shared = isVersion5() ? general : [];
  return [...stored, ...shared.map((kind) => ({ bonus: actor.system.bonuses?.abilities?.[kind] }))];
}

/** @param {Loose} actor @param {Source[]} sources @param {object} about @returns {Loose} */
function configOf(actor, sources, about) {
  const parts = [...sources.map(({ bonus }) => bonus), exhaustionPenalty(actor)];
  const options = {
    advantage: sources.some((each) => each.advantage),
    disadvantage: sources.some((each) => each.disadvantage),
    minimum: Math.max(...sources.map((each) => each.minimum ?? -Infinity)),
    maximum: Math.min(...sources.map((each) => each.maximum ?? Infinity)),
  };
  return {
    ...about,
    halflingLucky: actor.flags.dnd5e?.halflingLucky,
    rolls: [{ parts: parts.filter(Boolean).map(String), options }],
  };
}

/** @param {Loose} actor @returns {number} */
function exhaustionPenalty(actor) {
  if (!isVersion5()) return actor.conditionRollReduction ?? 0;
  const data = { exhaustion: 0 };
  actor.addRollExhaustion?.([], data);
  return data.exhaustion;
}
