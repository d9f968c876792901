// The world's one turn counter.
import { causeOf } from "../core/notices.js";
import { rulesetId } from "../core/rulebook.js";
import { read, write } from "../core/settings.js";
import { adapter } from "../systems/current.js";

/** @typedef {import("../core/settings.js").Clock} Clock */

const RETRY_MS = 500;
/** The furthest that this tab has seen, which another tab's late write can't take back. @type {Clock | null} */
let furthest = null;
let writing = Promise.resolve();

/** Worked out from the encounters as they stand, so every client agrees before anyone writes. @returns {Clock} */
function presentClock() {
  const clock = (furthest = merged(read("clock"), furthest));
  const now = new Map(
    game.combats.filter(isPlayed).map((combat) => [String(combat.id), adapter().gameTurn(combat)]),
  );
  // Measuring from `since` makes two encounters, or an encounter and a hand step, count once.
  const reached = Object.entries(clock.encounters).map(
    ([id, { high, since }]) => since + Math.max(0, (now.get(id) ?? high + 1) - high),
  );
  const turn = Math.max(clock.turn, ...reached);
  const encounters = [...now].flatMap(([id, high]) => {
    const known = clock.encounters[id];
    if (known && known.high >= high) return [[id, known]];
    return high > 0 ? [[id, { high, since: turn }]] : [];
  });
  return { turn, encounters: Object.fromEntries(encounters) };
}

/** The furthest of both, as an encounter's start may not be saved yet. @param {Clock} stored @param {Clock | null} seen @returns {Clock} */
function merged(stored, seen) {
  if (!seen) return stored;
  const further = Object.entries(seen.encounters).filter(([id, { high, since }]) => {
    const other = stored.encounters[id];
    return !other || high > other.high || (high === other.high && since < other.since);
  });
  const encounters = { ...stored.encounters, ...Object.fromEntries(further) };
  return { turn: Math.max(stored.turn, seen.turn), encounters };
}

/** The self-test's encounter must not make anyone bleed. @param {Loose} combat */
const isPlayed = (combat) => !combat.flags.bleedout?.scratch;

export const presentTurn = () => presentClock().turn;

/** Every GM's tab keeps the counter, with or without a daemon. */
export function keepClock() {
  if (!game.user.isGM || !read("rules").chosen || !read("world").key) return;
  // Taken now, so that a quick rewind can't hide a turn from the write that waits in line.
  furthest = presentClock();
  save(0).catch((error) => {
    console.warn(`Bleedout | The turn counter wasn't saved: ${causeOf(error)}`);
    setTimeout(keepClock, RETRY_MS);
  });
}

export async function stepTurn() {
  if (game.user.isGM && rulesetId()) await save(1);
}

/** @param {number} steps */
function save(steps) {
  const saved = writing.then(async () => {
    const clock = presentClock();
    clock.turn += steps;
    if (JSON.stringify(clock) !== JSON.stringify(read("clock"))) await write("clock", clock);
  });
  writing = saved.catch(() => {});
  return saved;
}

/** For when the stored counter is deleted on purpose. */
export function forgetClock() {
  furthest = null;
}
