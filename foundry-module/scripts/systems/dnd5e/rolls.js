// D&D 5e's rolls as the rules take them, with what other modules add through the system's hooks.
import { declaredScores } from "../../core/ruleset.js";
import { constitutionSave, deathSave, medicine } from "./bonuses.js";
import { diceText, sumOf, withOneD4 } from "./formula.js";

/** @typedef {keyof typeof ROLLS} Kind */
/** @typedef {ReturnType<typeof reading>} Reading */

const ROLLS = { save: deathSave, con_save: constitutionSave, medicine };

/**
 * What the hooks last made of each roll. They aren't called each time that a sheet is read, since
 * they are another module's code, which may be slow or answer differently each time.
 * @type {WeakMap<Figure, Partial<Record<Kind, { bare: string, hooked: Reading }>>>}
 */
const heard = new WeakMap();

/** @param {Figure} actor @param {Kind} kind */
function rollOf(actor, kind) {
  const [bare, last] = [reading(actor, ROLLS[kind](actor)), heard.get(actor)?.[kind]];
  return last?.bare === JSON.stringify(bare) ? last.hooked : bare;
}

/**
 * To other modules, it is as if these rolls' dialogs had been opened and closed.
 * @param {Loose} actor @param {Kind[]} kinds
 */
export function askModules(actor, kinds) {
  const answers = kinds.map((kind) => {
    const config = { ...ROLLS[kind](actor), subject: actor };
    const bare = JSON.stringify(reading(actor, config));
    config.rolls[0].data = actor.getRollData();
    callHooks(config);
    return [kind, { bare, hooked: reading(actor, config) }];
  });
  heard.set(actor, Object.fromEntries(answers));
}

/** @param {Loose} config */
function callHooks(config) {
  const hooks = /** @type {Loose} */ (Hooks);
  config.hookNames = [...config.hookNames, ""];
  /** @type {string[]} */
  const names = config.hookNames.map((/** @type {string} */ name) =>
    name.replace(/^./, (letter) => letter.toUpperCase()),
  );
  const dialog = { configure: false, options: {} };
  const speaker = ChatMessage.getSpeaker({ actor: config.subject });
  const message = { create: false, data: { speaker, flags: { dnd5e: { roll: {} } } } };
  const before = names.flatMap((name) => [`dnd5e.preRoll${name}`, `dnd5e.preRoll${name}V2`]);
  if (!before.every((hook) => hooks.call(hook, config, dialog, message))) return;
  for (const name of names)
    hooks.callAll(`dnd5e.postBuild${name}RollConfig`, config, config.rolls?.[0], 0);
}

/** @param {Loose} actor @param {Loose} config */
function reading(actor, config) {
  const { parts = [], data = actor.getRollData(), options = {} } = config.rolls?.[0] ?? {};
  const has = (/** @type {string} */ key) => Boolean(options[key] || config[key]);
  const { flat, dice } = sumOf(parts, data);
  return {
    flat,
    dice: diceText(dice),
    edge: Number(has("advantage")) - Number(has("disadvantage")),
    min: Math.max(options.minimum ?? 1, has("reliableTalent") ? 10 : 1),
    max: Math.min(options.maximum ?? 20, 20),
    lucky: has("halflingLucky"),
  };
}

/** @param {Loose} actor @returns {Record<string, number>} */
export function rollScores(actor) {
  const [save, con, med] = kinds().map((kind) => rollOf(actor, kind));
  return {
    save_bonus: save.flat,
    save_edge: save.edge,
    ...(save.min > 1 && { save_min: save.min }),
    ...(save.max < 20 && { save_max: save.max }),
    ...(save.lucky && { lucky: 1 }),
    con_save: con.flat,
    con_save_edge: con.edge,
    ...(actor.system.skills?.med && { medicine: med.flat, medicine_edge: med.edge }),
    ...(med.min > 1 && { medicine_min: med.min }),
    ...(takesOneD4() && inWholeNumbers(save, med)),
  };
}

/** Whether the rule file reads `save_die` and no formulas. */
export function takesOneD4() {
  const names = declaredScores().map(({ name }) => name);
  return names.includes("save_die") && !names.includes("save_min");
}

/** @param {Reading} save @param {Reading} med */
function inWholeNumbers(save, med) {
  const [saved, checked] = [save, med].map(({ flat, dice }) => withOneD4(sumOf([flat, dice])));
  return { save_bonus: saved.rest, save_die: saved.d4 * 4, medicine: checked.average };
}

/** @param {Figure} actor @returns {Record<string, string>} */
export const rollDice = (actor) =>
  Object.fromEntries(
    kinds()
      .map((kind) => [`${kind}_dice`, rollOf(actor, kind).dice])
      .filter(([, dice]) => dice),
  );

const kinds = () => /** @type {Kind[]} */ (Object.keys(ROLLS));
