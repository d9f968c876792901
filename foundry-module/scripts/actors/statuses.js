import { fixedId } from "../core/ids.js";
import { MODULE } from "../core/module.js";
import { statusId } from "../sheets/statuses.js";

export { hasStatus, registered, statusId } from "../sheets/statuses.js";

/** @param {string} name */
export const iconPath = (name) => `modules/${MODULE}/icons/${encodeURIComponent(name)}.svg`;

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
