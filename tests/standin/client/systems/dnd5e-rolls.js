/** What D&D 5e adds to a d20: where versions 5 and 6 keep it, and how effects change it. */

import { Roll } from "../dice.js";
import { SchemaField, StringField } from "../fields.js";
import { config, unmodelled } from "../strict.js";
import { getProperty, isNewerVersion, setProperty } from "../utils.js";
import { whole } from "./common.js";

export const six = !isNewerVersion("6.0.0", config.system.version);
export const formula = () => new StringField({ initial: "" });

const FUNCTIONS = /floor|ceil|min|max/g;
const group = (fields) => new SchemaField(fields);
const face = () => whole(null, { min: 1, max: 20 });
const d20 = () =>
  group({ mode: whole(0), min: face(), max: face(), ...(six && { bonus: formula() }) });
const check = () => (six ? {} : { bonuses: group({ check: formula() }) });
const forEach = (field) => group({ save: field(), check: field(), skill: field() });

export const deathFields = () => ({
  roll: d20(),
  ...(!six && { bonuses: group({ save: formula() }) }),
});
export const skillFields = () => ({ roll: d20(), ...check() });
export const abilityFields = () => ({
  proficient: whole(0),
  check: group({ roll: d20() }),
  save: group({ roll: d20() }),
  ...(!six && { bonuses: group({ check: formula(), save: formula() }) }),
});
export const globalFields = () =>
  six
    ? { bonuses: group({}), rolls: group({ ability: forEach(d20) }) }
    : { bonuses: group({ abilities: forEach(formula) }) };

/** Any dice make the whole of it 0. */
export function simplifyBonus(bonus, data = {}) {
  const text = Roll.replaceFormulaData(String(bonus ?? ""), data, { missing: "0" });
  if (!text || /d\d/.test(text)) return 0;
  const plain = text.replace(/\[[^\]]*\]/g, "");
  const sum = plain.replace(/[+-]/g, " $& ");
  if (/[^\d\s.,()*/+-]/.test(sum.replace(FUNCTIONS, ""))) unmodelled(`the bonus "${bonus}"`);
  return Function(`return ${sum.replace(FUNCTIONS, "Math.$&")}`)();
}

/** In version 6, an effect that was written for 5 is applied to the field's new place. */
const movedKey = (key) =>
  key
    .replace(/^system\.bonuses\.abilities\.(\w+)$/, "system.rolls.ability.$1.bonus")
    .replace(/^(system\.abilities\.\w+)\.bonuses\.(\w+)$/, "$1.$2.roll.bonus")
    .replace(/^(system\.(?:skills\.\w+|attributes\.death))\.bonuses\.\w+$/, "$1.roll.bonus");

export const changesRoll = ({ key, type }) =>
  type?.startsWith("dnd5e.") || /\.(bonuses\.|bonus$|mode$)/.test(key);

/** Formulas are joined, sources of advantage are counted, and version 6's rules wait for a roll. */
export function applyRollChanges(actor, changes) {
  actor.appliedRules = changes.filter(({ type }) => type?.startsWith("dnd5e."));
  actor._edges = new Map();
  for (const change of changes.filter((each) => !actor.appliedRules.includes(each))) {
    const [key, value] = [six ? movedKey(change.key) : change.key, String(change.value)];
    const now = getProperty(actor, key);
    if (key.endsWith(".mode")) addEdge(actor, key, Number(value));
    else {
      const added = `${value.startsWith("-") ? "-" : "+"} ${value.replace(/^[+-]/, "")}`;
      setProperty(actor, key, now ? `${now} ${added}` : value);
    }
  }
}

function addEdge(actor, key, edge) {
  actor._edges.set(key, [...edgesAt(actor, key), edge]);
  const { advantage, disadvantage } = resolved(edgesAt(actor, key));
  setProperty(actor, key, advantage - disadvantage);
}

const edgesAt = (actor, key) => actor._edges.get(key) ?? [getProperty(actor._source, key)];
const resolved = (edges) => ({ advantage: edges.includes(1), disadvantage: edges.includes(-1) });

/** Of a rule's conditions, only a test for one value is modelled. */
export function ruleValues({ category, actor, rollData }, type) {
  const holds = ({ k, v }) => !k || getProperty(rollData, k) === v;
  return (actor?.appliedRules ?? [])
    .filter((rule) => [category, "d20"].includes(rule.key) && rule.type === `dnd5e.${type}`)
    .filter(({ conditions }) => holds(JSON.parse(conditions ?? "{}")))
    .map(({ value }) => value);
}

export class D20RollModificationField {
  static combineFields(model, keyPaths, { rules = {} } = {}) {
    const bonuses = keyPaths.map((path) => getProperty(model, path)?.bonus).filter(Boolean);
    const edges = keyPaths.flatMap((path) => edgesAt(model.parent, `system.${path}.mode`));
    const limits = (key, rule) => [
      ...keyPaths.flatMap((path) => getProperty(model, path)?.[key] ?? []),
      ...ruleValues(rules, rule).map(Number),
    ];
    return {
      minimum: Math.max(...limits("min", "minimum")),
      maximum: Math.min(...limits("max", "maximum")),
      ...resolved([...edges, ...ruleValues(rules, "advantage").map(Number)]),
      bonus: [...ruleValues(rules, "bonus"), ...bonuses].join(" + "),
    };
  }
}

function proficiency({ attributes: { prof } }, multiplier) {
  const flat = Math.floor(prof * multiplier);
  return { multiplier, flat, term: String(flat), hasProficiency: flat > 0 };
}

/** `hindered` says whether a condition gives disadvantage on each `check`, and on each `save`. */
export function prepareAbilities(system, hindered) {
  for (const [id, ability] of Object.entries(system.abilities)) {
    if (system.parent.flags.dnd5e?.diamondSoul) ability.proficient = 1;
    ability.saveProf = proficiency(system, ability.proficient);
    for (const kind of ["check", "save"].filter((each) => hindered[each]))
      addEdge(system.parent, `system.abilities.${id}.${kind}.roll.mode`, -1);
  }
}

/** Each part is simplified alone. Only version 6's total has exhaustion in it. */
export function prepareMedicine(system) {
  const { parent: actor, skills, abilities } = system;
  const [{ med }, { wis }] = [skills, abilities];
  const roll = { ability: "wis", proficient: med.value >= 1, skill: "med", type: "skill" };
  const rollData = { ...actor.getRollData(), roll };
  const all = six ? system.rolls.ability : system.bonuses.abilities;
  const parts = six
    ? [med.roll, wis.check.roll, all.check, all.skill].map(({ bonus }) => bonus)
    : [med.bonuses.check, wis.bonuses.check, all.check, all.skill];
  parts.push(ruleValues({ category: "check", actor, rollData }, "bonus").join(" + "));
  med.ability = "wis";
  med.proficient = med.value;
  med.prof = proficiency(system, med.value);
  med.bonus = parts.reduce((total, part) => total + simplifyBonus(part, rollData), 0);
  med.total = wis.mod + med.bonus + med.value * system.attributes.prof;
  if (six) med.total += actor.conditionRollReduction;
}
