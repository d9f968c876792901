// The fields of the Rules window, drawn from a JSON schema.
import { hasWords, say, t } from "../core/i18n.js";
import { read } from "../core/settings.js";

/** @typedef {{ value: string, label: string }} Choice */

/** @param {Choice[]} choices @param {unknown} chosen */
export const marked = (choices, chosen) =>
  choices.map((each) => ({ ...each, selected: each.value === chosen }));

/** A rule file may leave words out. @param {string} key @param {string} [otherwise] */
export const wordsOr = (key, otherwise = "") => (hasWords(key) ? t(key) : otherwise);

/** @param {string} key Of its words. @param {string} name @param {Loose} schema @param {unknown} value */
export function field(key, name, schema, value) {
  /** @type {Choice[]} */
  const ready = (schema.suggestions ?? []).map((/** @type {Wire.Choice} */ each) => ({
    value: each.value,
    label: say(each.label),
  }));
  /** @type {Choice[] | undefined} */
  const choices =
    schema.format === "status"
      ? statuses(ready, String(value))
      : schema.enum?.map((/** @type {string} */ each) => ({
          value: each,
          label: wordsOr(`${key}.${each}`, each),
        }));
  return {
    name,
    value,
    schema,
    label: wordsOr(`${key}.name`, name),
    hint: wordsOr(`${key}.hint`),
    is: { [schema.type]: true },
    choices: choices && marked(choices, value),
    ready: marked(ready, value),
  };
}

/** @param {Wire.RulesetInfo} book */
export function optionFields({ id, options_schema: { properties = {} } }) {
  const chosen = read("rules").options[id] ?? {};
  return Object.entries(properties).map(([name, schema]) =>
    field(`${id}.option.${name}`, `option.${name}`, schema, chosen[name] ?? schema.default),
  );
}

/** The ruleset's ready choices, the system's own conditions, and the chosen one even if it is neither. @param {Choice[]} ready @param {string} chosen */
function statuses(ready, chosen) {
  const own = /** @type {Loose[]} */ (Object.values(CONFIG.statusEffects))
    .filter(
      ({ id, name }) =>
        id !== CONFIG.specialStatusEffects.DEFEATED && !name?.startsWith("BLEEDOUT."),
    )
    .map(({ id, name }) => ({ value: id, label: game.i18n.localize(name ?? id) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const all = [
    { value: "", label: t("rules.noStatus") },
    ...ready,
    ...own,
    { value: chosen, label: chosen },
  ];
  return all.filter((each, index) => all.findIndex(({ value }) => value === each.value) === index);
}

/** What a formula may hold, if any option takes one. @param {Wire.RulesetInfo} book */
export function formulaHint({ options_schema: { properties = {} }, scores = [] }) {
  const names = ["hp", "max_hp", "amount", "excess", ...scores.map(({ name }) => name)];
  const wanted = Object.values(properties).some(({ format }) => format === "formula");
  return wanted && t("rules.formulas", { names: names.join(", ") });
}
