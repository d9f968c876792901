// Who is at the table to roll or choose for a figure.
import { isSecret } from "./secrecy.js";

/** @typedef {Wire.Question["to"]} Person */

/** Whether one of its players is here, and may see it. @param {Figure} actor */
export const hasPlayerHere = (actor) =>
  !isSecret(actor) &&
  game.users.some((user) => user.active && !user.isGM && actor.testUserPermission(user, "OWNER"));

/**
 * The figure whose player speaks for that person, or null if only the GM can.
 * @param {Person} person @param {Figure} actor @param {Figure | null | undefined} helper
 */
export function figureOf(person, actor, helper) {
  const secret = isSecret(actor) || (helper && isSecret(helper));
  return (!secret && { gm: null, owner: actor, helper }[person]) || null;
}
