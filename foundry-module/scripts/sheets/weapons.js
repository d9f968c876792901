// The damage type that the GM gave for a weapon, where the game system passes none on.
import { ours } from "../core/module.js";
import { rulesetId } from "../core/ruleset.js";
import { read } from "../core/settings.js";
import { removal } from "../core/versions.js";

// Kept by ruleset, since each has its own types.
const TYPES = "flags.bleedout.damageTypes";
const MOST_LETTERS = 64;

/** @param {Loose} item @returns {{ type?: unknown, blow?: unknown }} */
const memoryOf = (item) => Object(foundry.utils.getProperty(item, `${TYPES}.${rulesetId()}`));

/** What a blow of this item is known to be. @param {Loose} item @returns {Partial<Change>} */
export function weaponUsed(item) {
  // The world's actor has the weapon for all of its tokens.
  const shared = /** @type {Loose} */ (game.actors.get(item?.parent?.id))?.items.get(item.id);
  const weapon = shared ?? item;
  if (!weapon) return {};
  const { type } = memoryOf(weapon);
  const usable = typeof type === "string" && /^[\w -]+$/.test(type) && type.length <= MOST_LETTERS;
  return { weapon: weapon.uuid, ...(usable && { type }) };
}

/** The same, for the item that a chat card names. @param {Loose} message */
export function weaponOn(message) {
  const card = new DOMParser().parseFromString(message.content, "text/html");
  const idOf = (/** @type {string} */ what) =>
    card.querySelector(`[data-${what}-id]`)?.getAttribute(`data-${what}-id`);
  // Some systems keep these in the message, and others in its HTML.
  const { actorId = idOf("actor"), weaponId = idOf("item") } = message.system ?? {};
  const attacker = /** @type {Loose} */ (game.actors.get(actorId || message.speaker.actor));
  return weaponUsed(attacker?.items.get(weaponId));
}

/** @param {Loose} weapon @param {string} type @param {string} [blow] The blow that was asked about. */
export const rememberType = (weapon, type, blow = "") =>
  weapon?.update({ [`${TYPES}.${rulesetId()}`]: { type, blow } }, ours());

/** @param {Loose} weapon */
export const forgetType = (weapon) => weapon?.update(removal(TYPES, String(rulesetId())), ours());

/** A blow may be undone because its type was a slip, so the GM is asked again. @param {string} blow */
export async function forgetTypeOf(blow) {
  const items = /** @type {Loose[]} */ (game.actors.contents).flatMap(
    ({ items }) => items.contents,
  );
  await forgetType(items.find((item) => memoryOf(item).blow === blow));
}

/** A blank's choices, with the damage type that the GM last gave at the front. @param {Wire.Blank} blank */
export function lastTypeFirst({ name, choices }) {
  const last = choices.filter(({ value }) => name === "type" && value === read("answers").type);
  return [...new Set([...last, ...choices])];
}
