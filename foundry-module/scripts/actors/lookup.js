import { actorAt, holderOf, idOf } from "../core/identity.js";

/** The present form of the figure that this actor is, or was. @param {unknown} uuid @returns {Figure | null} */
export function figureAt(uuid) {
  const actor = actorAt(uuid);
  return holderOf(actor ? idOf(actor) : uuid);
}
