// Whom a user can call on.
import { isVacant } from "../core/identity.js";
import { adapter } from "../sheets/current.js";
import { healthOf, helperOf } from "./sheet.js";
import { inbox } from "./state.js";
import { adjacent, tokensOf } from "./tokens.js";

// In a world where players own hundreds of actors, those who are present come first.
const MOST_HELPERS = 30;

/** By scene. Every patient's card asks, so it is kept until the redraw that follows any change. @type {Map<unknown, ReturnType<typeof ableOn>>} */
const able = new Map();

export const forgetHelpers = () => able.clear();

/** Whether a blow that is not yet settled has taken all of its health. @param {Figure} actor */
export const seemsFelled = (actor) => inbox(actor).entries.length > 0 && healthOf(actor).hp <= 0;

/**
 * The figures that are up, and that this user might send to help: their own or, for a GM, the
 * players' and any that are selected.
 * @param {Figure} patient @returns {Wire.Helper[]}
 */
export function ableHelpers(patient) {
  const scene = tokensOf(patient)[0]?.parent;
  const helpers = able.get(scene) ?? ableOn(scene);
  able.set(scene, helpers);
  return helpers
    .filter(({ actor }) => actor.uuid !== patient.uuid)
    .map(({ actor, helper }) => ({ ...helper, adjacent: adjacent(actor, patient) }));
}

/** A character's other forms are not more helpers. @param {Figure} actor */
const isFormer = (actor) => isVacant(actor) || adapter().isSpare(actor);

/** @param {Loose} scene */
function ableOn(scene) {
  const tokens = /** @type {Loose[]} */ (scene?.tokens.contents ?? []).filter(({ actor }) => actor);
  const placed = new Set(tokens.map((token) => token.actorId));
  /** @type {Figure[]} */
  const everyone = [
    ...tokens.map((token) => token.actor),
    ...game.actors.filter((actor) => !placed.has(actor.id)),
  ];
  const own = everyone.filter((actor) => (game.user.isGM ? actor.hasPlayerOwner : actor.isOwner));
  const selected = game.user.isGM ? selectedFigures() : [];
  return [...new Set([...selected, ...own])]
    .slice(0, MOST_HELPERS)
    .filter((actor) => adapter().hasHealth(actor) && !seemsFelled(actor) && !isFormer(actor))
    .map((actor) => ({ actor, helper: helperOf(actor) }))
    .filter(({ helper }) => helper.condition === "up");
}

/** @returns {Figure[]} */
export function selectedFigures() {
  const tokens = /** @type {Loose[]} */ (canvas?.tokens?.controlled ?? []);
  return [...new Set(tokens.map((token) => token.actor).filter(Boolean))];
}
