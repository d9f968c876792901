// Whose turns an encounter ends. A figure counts the rounds of its own fight, and one that is in
// none counts the world's turns.
import { holderOf } from "../core/identity.js";
import { followed, turnsEnded } from "./encounters.js";
import { hasMoved, idsOf, lastCameTo, moved } from "./trail.js";

/** @import { Clock, Count, Encounter } from "../core/settings.js" */
/** @typedef {[id: string, record: Encounter]} Known */

// Older turns than these go to the catching-up card in any case.
const MOST_CUTS = 5;

/** @param {Clock} clock @param {string} id @returns {Count} */
export const countOf = (clock, id) => clock.apart.find(([each]) => each === id)?.[1] ?? clock;

/** It goes back with a tracker that is stepped back. @param {Clock} clock @param {string} id */
export function turnOf(clock, id) {
  const rewound = Object.values(clock.encounters).some(({ back }) => back);
  const back = rewound ? (fightOf(clock, id)?.[1].back ?? 0) : 0;
  return Math.max(0, countOf(clock, id).turn - back);
}

/** One who has had a turn in it stays in it, even once the encounter is deleted. @param {Known} known */
const fightersIn = ([encounter, { trail }]) => [
  ...idsOf(game.combats.get(encounter)?.combatants.contents ?? []),
  ...(trail?.visits ?? []).map(({ id }) => id),
];

/** The encounter that a figure is fighting in. @param {Clock} clock @param {string} id @returns {Known | undefined} */
function fightOf(clock, id) {
  // An encounter is still in the stored clock for a moment after its end has been counted.
  const over = countOf(clock, id).cuts.map(({ encounter }) => encounter);
  return Object.entries(clock.encounters)
    .filter((known) => known[1].high && !over.includes(known[0]) && fightersIn(known).includes(id))
    .sort(([, one], [, other]) => lastCameTo(other.trail, id) - lastCameTo(one.trail, id))[0];
}

/** The clock once it has followed all that has happened to the encounters. @param {Clock} was @returns {Clock} */
export function advanced(was) {
  const counted = withTurnsEnded(was);
  const combats = game.combats.filter(
    // The self-test's encounter must not make anyone bleed.
    (/** @type {Loose} */ { id, round, flags }) =>
      !flags.bleedout?.scratch && (round > 0 || id in was.encounters),
  );
  /** @type {Record<string, Encounter>} */
  const encounters = Object.fromEntries(
    combats.map((combat) => [
      combat.id,
      followed(combat, was.encounters[String(combat.id)], counted),
    ]),
  );
  const clock = { ...counted, encounters };
  for (const combat of combats) {
    const known = encounters[String(combat.id)];
    if (!hasMoved(combat, known.trail)) continue;
    const orders = Object.values(encounters).map(({ trail }) => trail?.stops.at(-1)?.[1] ?? 0);
    const [order, counts] = [Math.max(...orders) + 1, !stepsIn(clock, known)];
    const trail = moved(combat, known.trail, order, (id) => turnOf(clock, id), counts);
    encounters[String(combat.id)] = { ...known, trail, changes: known.changes + 1 };
  }
  return clock;
}

/** The turns that were ended by hand in its present round. @param {Clock} clock @param {Encounter} known */
const stepsIn = (clock, { steps }) => clock.steps - steps;

/** @param {Known} known */
const endedBy = ([id, known]) => turnsEnded(game.combats.get(id), known);

/** @param {Known} known */
const isOver = ([id, { high }]) => high > 0 && !game.combats.has(id);

/** @param {Clock} clock @returns {Clock} */
function withTurnsEnded(clock) {
  const all = Object.entries(clock.encounters);
  if (!all.some((known) => isOver(known) || endedBy(known))) return clock;
  // Measuring from `since` makes two encounters, or an encounter and a hand step, count once.
  const passed = Math.max(...all.map((known) => known[1].since + endedBy(known))) - clock.turn;
  const over = all.find((known) => isOver(known) && known[1].since >= clock.turn);

  /** @param {string} id @returns {Count} */
  function countAfter(id) {
    const [fight, count] = [fightOf(clock, id), countOf(clock, id)];
    if (!fight) return movedOn(count, passed, over);
    const steps = stepsIn(clock, fight[1]);
    return movedOn(count, endedBy(fight) - steps, isOver(fight) && !steps ? fight : undefined);
  }
  const world = movedOn(clock, passed, over);
  const alreadyApart = clock.apart.map(([id]) => id).filter(holderOf);
  const differs = (/** @type {string} */ id) =>
    JSON.stringify(countAfter(id)) !== JSON.stringify(world);
  const apart = [...new Set([...alreadyApart, ...all.flatMap(fightersIn).filter(differs)])];
  return { ...clock, ...world, apart: apart.map((id) => [id, countAfter(id)]) };
}

/** @param {Count} count @param {number} by @param {Known} [over] One that has just been ended. @returns {Count} */
function movedOn({ turn: was, cuts }, by, over) {
  const turn = was + Math.max(0, by);
  if (!over || cuts.some(({ encounter }) => encounter === over[0])) return { turn, cuts };
  const [encounter, { back, trail }] = over;
  // A tracker that had been stepped back was in an earlier turn than the count.
  const fresh = Array.from({ length: Math.min(back || 1, MOST_CUTS) }, (_, index) => {
    const visits = (trail?.visits ?? []).filter((visit) => visit.turn === turn - 1 - index);
    return { encounter, turn: turn - 1 - index, had: visits.map(({ id }) => id) };
  });
  return { turn, cuts: [...cuts, ...fresh].slice(-MOST_CUTS) };
}
