import { fixedId } from "../core/ids.js";
import { MODULE } from "../core/module.js";
import { adapter } from "../sheets/current.js";

/** @param {string} name */
export const iconPath = (name) => `modules/${MODULE}/icons/${encodeURIComponent(name)}.svg`;

/** @param {string} id @returns {Loose} */
export const registered = (id) =>
  Object.values(CONFIG.statusEffects).find((entry) => entry.id === id);

/**
 * The system's id for a status of this meaning, if it has one. A GM may give its id or its name.
 * @param {string} meaning @returns {string | undefined}
 */
export function statusId(meaning) {
  const defeated = CONFIG.specialStatusEffects.DEFEATED;
  if (meaning === "dead" && registered(defeated)) return defeated;
  const wanted = folded(meaning);
  const { statusIds } = adapter();
  const entries = /** @type {Loose[]} */ (Object.values(CONFIG.statusEffects));
  const found =
    registered(
      Object.entries(statusIds).find(([ours]) => folded(ours) === wanted)?.[1] ?? meaning,
    ) ??
    entries.find(({ id }) => folded(id) === wanted) ??
    entries.find(({ name = "" }) => folded(game.i18n.localize(name)) === wanted);
  return wanted ? found?.id : undefined;
}

/** @param {string} name */
const folded = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** @param {Figure} actor @param {string} meaning */
export const hasStatus = (actor, meaning) => actor.statuses.has(statusId(meaning) ?? "");

/** Add those that the system lacks. They stay off the HUD, where a click would bypass the rules. */
export function registerStatuses() {
  const registry = /** @type {Loose} */ (CONFIG.statusEffects);
  for (const id of ["dying", "stable", "unconscious", "dead"].filter((each) => !statusId(each))) {
    // To 6.0.3, dnd5e takes every new effect for a status that has no `_id`, and throws.
    const _id = fixedId(`status ${id}`);
    const entry = { id, _id, name: `BLEEDOUT.condition.${id}.name`, img: iconPath(id), hud: false };
    if (game.release.generation < 14) registry.push(entry);
    else registry[id] = entry;
  }
}
