// Whom a user can call on.
import { adapter } from "../systems/current.js";
import { tokensOf } from "./tokens.js";

// In a world where players own hundreds of actors, those who are present come first.
const MOST_HELPERS = 30;

/**
 * The figures that this user might send to help: their own or, for a GM, the players' and any
 * that are selected.
 * @param {Figure} patient @returns {Figure[]}
 */
export function possibleHelpers(patient) {
  const tokens = /** @type {Loose[]} */ (tokensOf(patient)[0]?.parent.tokens.contents ?? []);
  const present = tokens.filter((token) => token.actor);
  const absent = game.actors.filter(
    (actor) => !present.some((token) => token.actorId === actor.id),
  );
  const everyone = [...present.map((token) => token.actor), ...absent];
  const own = everyone.filter((actor) => (game.user.isGM ? actor.hasPlayerOwner : actor.isOwner));
  const selected = game.user.isGM ? selectedFigures() : [];
  return [...new Set([...selected, ...own])]
    .slice(0, MOST_HELPERS)
    .filter((actor) => actor.uuid !== patient.uuid && adapter().hasHealth(actor));
}

/** @returns {Figure[]} */
export function selectedFigures() {
  const tokens = /** @type {Loose[]} */ (canvas?.tokens?.controlled ?? []);
  return [...new Set(tokens.map((token) => token.actor).filter(Boolean))];
}
