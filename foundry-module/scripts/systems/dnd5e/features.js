// What keeps a character alive in D&D 5e, found by identifiers, which no translation changes.
import { t } from "../../core/i18n.js";
import { idOf } from "../../core/identity.js";
import { fixedId } from "../../core/ids.js";
import { numberAt } from "../../sheets/adapter.js";

/** @import { Place } from "../../sheets/bindings.js" */

const WARD_ID = fixedId("death ward");
// The compendiums' own ids, for a ward whose caster or scroll is gone: both spells, and the effect.
const WARD_SOURCES = /\b(phbsplDeathWard0|VtCXMdyM6mAdIJZb|mLUL8mRFsCzleR5d)\b/;
const SPENT = "system.uses.spent";

/** @param {Loose} actor @param {string} identifier @returns {Loose[]} */
const working = (actor, identifier) =>
  actor.items.filter((/** @type {Loose} */ item) => item.identifier === identifier && works(item));

/** @param {Loose} item @returns {boolean} */
function works(item) {
  const { actor, system } = item;
  if (item.areEffectsSuppressed || system.quantity === 0) return false;
  if ("hiddenItems" in actor && actor.hiddenItems.has(item.id)) return false;
  if (item.type !== "spell") return true;
  // A spell that a staff casts is listed on the sheet, and works when the staff does.
  const [, granter] = item.flags.dnd5e?.cachedFor?.match(/Item\.(\w+)/) ?? [];
  if (granter) return actor.items.has(granter) && !actor.items.get(granter).areEffectsSuppressed;
  // Version 5.0 keeps these two elsewhere.
  const { canPrepare = system.preparation.mode === "prepared" } = system;
  return !system.level || !canPrepare || Boolean(system.prepared ?? system.preparation.prepared);
}

/** The identifier of the item that an effect is on, or was applied from. @param {Loose} effect */
function sourceOf({ parent, origin }) {
  if (parent.documentName === "Item") return parent.identifier;
  const uuid = origin?.replace(/\.(ActiveEffect|Activity)\.\w+$/, "");
  const item = /** @type {Loose} */ (uuid && fromUuidSync(uuid, { strict: false }));
  return item?.documentName === "Item" ? item.identifier : undefined;
}

const isLegacy = () =>
  /** @type {Loose} */ (game.settings).get("dnd5e", "rulesVersion") === "legacy";

/** One that it lacks is left out, so that the GM can give it. @param {Loose} actor @returns {Record<string, number>} */
export function featureScores(actor) {
  /** @param {string} identifier @param {(system: Loose) => boolean} [fits] */
  const has = (identifier, fits = () => true) =>
    working(actor, identifier).some(({ system }) => fits(system));
  const isRaging = () =>
    actor.appliedEffects.some((/** @type {Loose} */ each) => sourceOf(each) === "rage");
  const found = {
    // The 2014 trait sets no flag. The feats Lucky and Survivor share these identifiers.
    lucky: has("lucky", ({ type }) => type?.value === "race"),
    defy_death: has(
      "survivor",
      ({ type, source }) =>
        type?.value !== "feat" && (source?.rules ? source.rules === "2024" : !isLegacy()),
    ),
    periapt: has("periapt-of-wound-closure"),
    relentless_rage: has("relentless-rage") && isRaging(),
    barbarian_level: working(actor, "barbarian").find(({ type }) => type === "class")?.system
      .levels,
    spare_the_dying: has("spare-the-dying"),
    revivify: has("revivify"),
    party_revivify: friendsOf(actor).some((each) => working(each, "revivify").length > 0),
  };
  const given = Object.entries(found).flatMap(([name, value]) => (value ? [[name, +value]] : []));
  return { ...Object.fromEntries(given), edition_2014: Number(isLegacy()) };
}

/**
 * The party, and whoever is on the active scene in plain sight and not hostile. One who is down or dead
 * counts, since they may be up within the minute.
 * @param {Loose} actor @returns {Loose[]}
 */
function friendsOf(actor) {
  const tokens = /** @type {Loose[]} */ (game.scenes.active?.tokens.contents ?? []);
  const present = tokens.flatMap(
    (each) => (each.disposition >= 0 && !each.hidden && each.actor) || [],
  );
  const party = game.actors.filter((each) => each.hasPlayerOwner);
  return [...party, ...present].filter((each) => idOf(each) !== idOf(actor));
}

/** @param {Loose} actor @returns {Place} */
export function deathWard(actor) {
  const present = actor.effects.find(
    (/** @type {Loose} */ effect) =>
      effect.active &&
      (effect.id === WARD_ID ||
        WARD_SOURCES.test(effect.origin) ||
        sourceOf(effect) === "death-ward"),
  );
  const fresh = { _id: WARD_ID, name: t("sheet.deathWard"), img: "icons/svg/holy-shield.svg" };
  return { value: present ? 1 : 0, effect: { present, fresh } };
}

/** @param {Figure} actor @returns {Place} */
export function enduranceLeft(actor) {
  const [item] = working(actor, "relentless-endurance");
  const most = item && numberAt(item, "system.uses.max");
  if (!most) return { value: 0 };
  const update = (/** @type {number} */ left) => ({ [SPENT]: Math.max(0, most - left) });
  return { value: item.system.uses.value, document: item, update };
}

/** The 2014 feature counts no uses, so the rules keep the count. @param {Figure} actor @returns {Place | undefined} */
export function rageUses(actor) {
  const [item] = working(actor, "relentless-rage");
  if (!item?.system.uses?.max) return undefined;
  return { value: item.system.uses.spent, document: item, update: (spent) => ({ [SPENT]: spent }) };
}
