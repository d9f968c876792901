import { MODULE } from "../core/module.js";
import { adapter } from "../systems/current.js";

/** @param {string} name */
export const iconPath = (name) => `modules/${MODULE}/icons/${encodeURIComponent(name)}.svg`;

/** @param {string} id @returns {Loose} */
export const registered = (id) =>
  Object.values(CONFIG.statusEffects).find((entry) => entry.id === id);

/** The system's id for a status of this meaning, if it has one. @param {string} meaning */
export function statusId(meaning) {
  const defeated = CONFIG.specialStatusEffects.DEFEATED;
  const id =
    meaning === "dead" && registered(defeated)
      ? defeated
      : (adapter().statusIds[meaning] ?? meaning);
  return registered(id) ? id : undefined;
}

/** @param {Figure} actor @param {string} meaning */
export const hasStatus = (actor, meaning) => actor.statuses.has(statusId(meaning) ?? "");

/** Add those that the system lacks. They stay off the HUD, where a click would bypass the rules. */
export function registerStatuses() {
  const registry = /** @type {Loose} */ (CONFIG.statusEffects);
  for (const id of ["dying", "stable", "unconscious", "dead"].filter((each) => !statusId(each))) {
    const entry = { id, name: `BLEEDOUT.condition.${id}.name`, img: iconPath(id), hud: false };
    if (game.release.generation < 14) registry.push(entry);
    else registry[id] = entry;
  }
}
