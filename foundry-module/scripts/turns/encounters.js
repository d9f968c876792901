// How an encounter's rounds become turns. A player can write the round, so it isn't trusted far.
import { adapter } from "../sheets/current.js";

/** @import { Encounter } from "../core/settings.js" */

// Rounds pass unseen only while no GM is online. More than this at once is a slip of the keyboard.
const MOST_AT_ONCE = 20;

/** @param {Loose} combat */
export const roundOf = ({ round }) => (Number.isFinite(round) ? Math.max(0, Math.trunc(round)) : 0);

/** By the system's settings as they are now, which may have changed since that round was saved. @param {Loose} combat @param {number} round */
const turnAt = (combat, round) =>
  adapter().gameTurn(Object.create(combat, { round: { value: round } }));

/** The turns that it has ended since it was saved. @param {Loose} combat @param {Encounter} known */
export function turnsEnded(combat, known) {
  // Deleting an encounter ends the turn in progress, unless it had overshot. Starting one ends none.
  if (!combat) return Number(known.high > 0 && !known.back);
  const ended = turnAt(combat, roundOf(combat)) - Math.max(1, turnAt(combat, known.round));
  return ended > MOST_AT_ONCE ? 1 : Math.max(0, ended);
}

/**
 * What to save of it. Stepping back a turn at a time is a rewind, after which the same turns
 * don't end again. Going further back at once is a reset, from which turns are counted afresh.
 * @param {Loose} combat @param {Encounter | undefined} known
 * @param {{ turn: number, steps: number }} world
 * @returns {Encounter}
 */
export function followed(combat, known, { turn, steps }) {
  const round = roundOf(combat);
  const [now, changes] = [turnAt(combat, round), (known?.changes ?? 0) + 1];
  const afresh = { ...known, high: now, since: turn, round, last: round, changes, back: 0, steps };
  if (!known) return afresh;
  if (known.last === round) return known;
  const high = turnAt(combat, known.round);
  const last = turnAt(combat, known.last);
  if (now > high || now < last - 1) return afresh;
  const back = Math.max(0, high - Math.max(1, now));
  const furthest = now === high ? Math.max(round, known.round) : known.round;
  return { ...known, round: furthest, last: round, changes, back };
}
