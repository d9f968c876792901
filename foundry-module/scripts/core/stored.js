// World settings in today's shape. Some are large and all are read often, so they are kept until
// they change.
import { migrated } from "./migrations.js";
import { MODULE } from "./module.js";

/** @type {Map<string, Loose>} */
const known = new Map();

/** @param {string} name @returns {Loose} Shared, and so not to be changed. */
export function stored(name) {
  if (!known.has(name))
    known.set(name, migrated(name, /** @type {Loose} */ (game.settings).get(MODULE, name) ?? {}));
  return known.get(name);
}

/** @param {string} name */
export const forgetStored = (name) => known.delete(name);
