// Whose turns have come. It is remembered as a tracker moves, since an order can change at any time.
import { idOf } from "../core/identity.js";
import { read } from "../core/settings.js";
import { roundOf } from "./encounters.js";

/** @import { Trail } from "../core/settings.js" */

// No one steps back further than this to mend a slip.
const MOST_STOPS = 30;

/** The figures that the rules may cover, so that a horde adds nothing to the setting. @param {Loose[]} combatants @returns {string[]} */
export function idsOf(combatants) {
  const everyone = read("rules").covers === "everyone";
  return combatants.flatMap(({ actor }) =>
    actor && (everyone || actor.hasPlayerOwner || actor.flags.bleedout) ? [idOf(actor)] : [],
  );
}

/** @param {Loose} combat @returns {[number, number]} */
const placeOf = (combat) => [roundOf(combat), combat.turn ?? -1];

/** A new initiative moves no tracker. Deleting the one whose turn it is does. @param {Loose} combat @param {Trail | undefined} trail */
export const hasMoved = (combat, trail) =>
  String(trail?.place) !== String(placeOf(combat)) ||
  Boolean(trail?.combatant && !combat.combatants.has(trail.combatant));

/**
 * Going back forgets the turns that it steps back over, so that they can come again.
 * @param {Loose} combat @param {Trail | undefined} trail @param {number} order Higher than any yet.
 * @param {(id: string) => number} turnOf A figure's present turn.
 * @param {boolean} counts False in a round whose turn was ended by hand.
 * @returns {Trail}
 */
export function moved(combat, trail, order, turnOf, counts) {
  const [[round, index], combatant] = [placeOf(combat), combat.combatant?.id ?? null];
  const { begun = order, stops = [], visits = [], place = [0, -1] } = trail ?? {};
  const stop = `${round} ${combatant}`;
  const wentBack = (round - place[0] || index - place[1]) < 0 && stop !== stops.at(-1)?.[0];
  const upTo = (wentBack && stops.find(([each]) => each === stop)?.[1]) || order;
  // With nothing remembered, as in a fight that was already on, the order is all there is to go by.
  const gone = /** @type {Loose[]} */ (combat.turns).slice(trail ? index : 0, index + 1);
  const reached = idsOf(round && counts ? gone : []).map((id) => ({ id, turn: turnOf(id), order }));
  /** @param {Trail["visits"][number]} visit */
  const stands = ({ id, turn, order: when }) =>
    when <= upTo &&
    !(wentBack && turn > turnOf(id)) &&
    // Each figure's last two will do, since a slip goes back one round at most.
    !reached.some((now) => now.id === id && turn < now.turn - 1);
  const earlier = visits.filter(stands);
  const isNew = (/** @type {Trail["visits"][number]} */ { id, turn }) =>
    !earlier.some((each) => each.id === id && each.turn === turn);
  const before = stops.filter(([each, when]) => when <= upTo && each !== stop);
  return {
    place: [round, index],
    combatant,
    begun,
    stops: [...before.slice(1 - MOST_STOPS), [stop, order]],
    visits: [...earlier, ...reached.filter(isNew)],
  };
}

/** A figure that is in two encounters fights in the one that last came to it, or began last. @param {Trail | undefined} trail @param {string} id */
export const lastCameTo = (trail, id) =>
  trail?.visits.findLast((visit) => visit.id === id)?.order ?? trail?.begun ?? 0;

/** @param {Trail | undefined} trail @param {string} id @param {number} turn */
export const cameTo = (trail, id, turn) =>
  Boolean(trail?.visits.some((visit) => visit.id === id && visit.turn === turn));
