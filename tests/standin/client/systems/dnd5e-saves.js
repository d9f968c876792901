/**
 * D&D 5e's saving throws, and its death save, which:
 *
 * 1. is refused above 0 HP, and at three marks of either kind;
 * 2. adds its own bonus, the bonus to all saves, Diamond Soul's proficiency and exhaustion;
 * 3. has advantage or disadvantage, a minimum and a maximum on the die, and Halfling Luck;
 * 4. lets other modules change it or call it off, by hooks named for `deathSave`, `SavingThrow`,
 *    `d20Test` and any roll;
 * 5. asks for advantage and a bonus in a dialog, unless a key is held;
 * 6. posts the roll, and counts it against 10: a 20 gives 1 HP, and a failing 1 is two marks;
 * 7. lets other modules change those marks, or stop them, by `dnd5e.rollDeathSave`;
 * 8. clears the marks at three successes, and announces that, a 20 or a death. It sets no status.
 */

import { Roll } from "../dice.js";
import { D20Roll } from "./dnd5e-d20.js";
import { D20RollModificationField, six } from "./dnd5e-rolls.js";

const DEATH = "system.attributes.death";
const NO_MARKS = { [`${DEATH}.success`]: 0, [`${DEATH}.failure`]: 0 };

const optionsOf = ({ mode, min, max } = {}) => ({
  advantage: mode === 1,
  disadvantage: mode === -1,
  minimum: min,
  maximum: max,
});

const joined = (one, other) => ({
  advantage: one.advantage || other.advantage,
  disadvantage: one.disadvantage || other.disadvantage,
  minimum: Math.max(one.minimum ?? -Infinity, other.minimum ?? -Infinity),
  maximum: Math.min(one.maximum ?? Infinity, other.maximum ?? Infinity),
});

/** What every save has, with or without an ability. */
function common(actor, { ability, saveType = "ability" }) {
  const own = actor.system.abilities[ability];
  const base = [own?.mod, own?.saveProf.hasProficiency && own.saveProf.term];
  if (!six) {
    const bonuses = [own?.bonuses.save, actor.system.bonuses.abilities.save];
    return { parts: [...base, ...bonuses], options: optionsOf(own?.save.roll) };
  }
  const roll = { ability, proficient: Boolean(own?.proficient), type: saveType };
  const { bonus, ...options } = D20RollModificationField.combineFields(
    actor.system,
    [...(own ? [`abilities.${ability}.save.roll`] : []), "rolls.ability.save"],
    { rules: { category: "save", actor, rollData: { ...actor.getRollData(), roll } } },
  );
  return { parts: [...base, bonus], options };
}

export async function rollSavingThrow(actor, config, dialog, message) {
  const [{ parts, options }, [given]] = [common(actor, config), config.rolls ?? []];
  const data = actor.getRollData();
  const roll = {
    parts: [...parts, ...(given?.parts ?? [])]
      .filter(Boolean)
      .map((part) => Roll.replaceFormulaData(`${part}`, data, { missing: "0" })),
    data,
    options: joined(options, given?.options ?? {}),
  };
  actor[six ? "addConditionRollReduction" : "addRollExhaustion"](roll.parts, data);
  const process = {
    halflingLucky: actor.getFlag("dnd5e", "halflingLucky"),
    ...config,
    hookNames: [...(config.hookNames ?? []), "SavingThrow", "d20Test"],
    rolls: [roll],
    subject: actor,
  };
  const card = { speaker: ChatMessage.getSpeaker({ actor }), ...message.data };
  const rolls = await D20Roll.build(process, { ...dialog }, { ...message, data: card });
  if (!rolls.length) return null;
  Hooks.callAll("dnd5e.rollSavingThrow", rolls, { ability: config.ability, subject: actor });
  return rolls;
}

function outcome({ success, failure }, roll) {
  if (roll.total < roll.options.target) {
    const marks = Math.min(3, failure + (roll.isFumble ? 2 : 1));
    return { updates: { [`${DEATH}.failure`]: marks }, chatString: marks === 3 && "Died" };
  }
  if (roll.isCritical)
    return { updates: { ...NO_MARKS, "system.attributes.hp.value": 1 }, chatString: "Got up" };
  if (success === 2) return { updates: { ...NO_MARKS }, chatString: "Survived" };
  return { updates: { [`${DEATH}.success`]: success + 1 } };
}

export async function rollDeathSave(actor, config, dialog, message) {
  const { hp, death, prof } = actor.system.attributes;
  if (hp.value > 0 || death.failure >= 3 || death.success >= 3) {
    ui.notifications.warn("No death save is needed.");
    return null;
  }
  const { bonus, ...options } = six
    ? D20RollModificationField.combineFields(actor.system, ["attributes.death.roll"])
    : { bonus: death.bonuses.save, ...optionsOf(death.roll) };
  const parts = [actor.getFlag("dnd5e", "diamondSoul") && prof, bonus];
  const hookNames = [...(config.hookNames ?? []), "deathSave"];
  const rolls = await actor.rollSavingThrow(
    { target: 10, ...config, saveType: "death", hookNames, rolls: [{ parts, options }] },
    dialog,
    { ...message, data: { flavor: "Death save" } },
  );
  if (!rolls) return null;
  const details = { subject: actor, ...outcome(death, rolls[0]) };
  const hooks = ["dnd5e.rollDeathSave", "dnd5e.rollDeathSaveV2"];
  if (!hooks.every((hook) => Hooks.call(hook, rolls, details))) return rolls;
  await actor.update(details.updates);
  const told = details.chatString && (await ChatMessage.create({ content: details.chatString }));
  Hooks.callAll("dnd5e.postRollDeathSave", rolls, { message: told || undefined, subject: actor });
  return rolls;
}
