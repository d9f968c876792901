// Apply Hit and Apply Healing, which can tell what a change of health can't.
import { MAX_AMOUNT } from "../actors/inbox.js";
import { selectedFigures } from "../actors/rescuers.js";
import { appearance } from "../actors/tokens.js";
import { heal, hit } from "../actors/apply.js";
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { rulesetInfo } from "../core/ruleset.js";
import { blanksHtml, numberBlank, readBlanks } from "../forms/blanks.js";
import { openForm } from "../forms/dialog.js";
import { namesOf } from "../forms/names.js";
import { isMaximum } from "../sheets/blows.js";
import { forgetType, rememberType, weaponOn } from "../sheets/weapons.js";

/**
 * @param {"hit" | "heal"} kind @param {Figure[]} figures @param {Wire.Values} [known]
 * @param {string} [weapon] The uuid of an item, which is to remember the type that a GM gives.
 */
export function openApply(kind, figures, known = {}, weapon = undefined) {
  const details = rulesetInfo()?.[kind === "hit" ? "hit_blanks" : "healing_blanks"] ?? [];
  const apply = { hit, heal }[kind];
  // After a refusal part of the way through, a second press must not hit anyone twice.
  const remaining = new Set(figures);
  openForm({
    id: JSON.stringify([kind, figures.map(({ uuid }) => uuid), known]),
    title: `${t(`apply.${kind}`)}: ${namesOf(figures)}`,
    label: t(`apply.${kind}`),
    content:
      blanksHtml([numberBlank("amount", 0, MAX_AMOUNT)], { values: known }) +
      blanksHtml(details, { values: known, optional: true, focus: false }),
    async save(form) {
      const { amount, ...rest } = /** @type {Loose} */ (readBlanks(form));
      /** @type {string[]} */
      const causes = [];
      for (const actor of remaining)
        await apply(actor, amount, rest).then(
          () => remaining.delete(actor),
          (error) => causes.push(`${appearance(actor).name}: ${causeOf(error)}`),
        );
      if (weapon && rest.type && rest.type !== known.type && game.user.isGM)
        await rememberType(fromUuidSync(weapon), rest.type);
      return { ok: !causes.length, message: causes.join(" ") };
    },
  });
}

/** The dialog comes up filled in, since armour or a save may change the amount. @param {Loose} message */
export function applyRoll(message) {
  const figures = selectedFigures();
  if (!figures.length) return notify("warn", t("apply.selectFirst"));
  const rolls = /** @type {Loose[]} */ (message.rolls);
  const { weapon, type = "" } = weaponOn(message);
  const known = {
    amount: Math.max(0, Math.trunc(rolls.reduce((sum, roll) => sum + roll.total, 0))),
    maximum: isMaximum(rolls),
    critical: rolls.some(({ options }) => options.isCritical || options.criticalHit),
    type: rolls[0].options.type ?? type,
  };
  openApply("hit", figures, known, weapon);
}

/** @param {Loose} message */
export const hasKnownWeapon = (message) =>
  Boolean(game.user.isGM && message && weaponOn(message).type);

/** @param {Loose} message */
export const forgetWeapon = (message) => forgetType(fromUuidSync(String(weaponOn(message).weapon)));
