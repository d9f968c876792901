// The world's one turn counter.
import { causeOf } from "../core/notices.js";
import { rulesetId } from "../core/rulebook.js";
import { DEFAULTS, read, write } from "../core/settings.js";
import { followed, hasReached, turnsEnded } from "./encounters.js";

/** @import { Clock } from "../core/settings.js" */
/** @typedef {{ turn: number, hadTurn?: boolean }} Time */

const RETRY_MS = 500;
// No game gets near this, but 1.0.0 counted every round of a mistyped number.
const MOST_TURNS = 10 ** 8;
/** The furthest that this tab has seen, which another tab's late write can't take back. @type {Clock | null} */
let furthest = null;
let writing = Promise.resolve();

/** Worked out from the encounters as they stand, so every client agrees before anyone writes. @returns {Clock} */
function presentClock() {
  const stored = read("clock");
  const clock = (furthest = merged(stored.turn < MOST_TURNS ? stored : DEFAULTS.clock, furthest));
  // Measuring from `since` makes two encounters, or an encounter and a hand step, count once.
  const reached = Object.entries(clock.encounters).map(
    ([id, known]) => known.since + turnsEnded(game.combats.get(id), known),
  );
  const turn = Math.max(clock.turn, ...reached);
  const encounters = game.combats
    .filter(
      (combat) => isPlayed(combat) && (combat.round > 0 || String(combat.id) in clock.encounters),
    )
    .map((combat) => [combat.id, followed(combat, clock.encounters[String(combat.id)], turn)]);
  return { turn, encounters: Object.fromEntries(encounters) };
}

/** The newest of both, as an encounter's last change may not be saved yet. @param {Clock} stored @param {Clock | null} seen @returns {Clock} */
function merged(stored, seen) {
  if (!seen) return stored;
  const newer = Object.entries(seen.encounters).filter(([id, { changes = 0, since }]) => {
    const other = stored.encounters[id];
    const ahead = changes - (other?.changes ?? 0);
    return !other || ahead > 0 || (ahead === 0 && since < other.since);
  });
  const encounters = { ...stored.encounters, ...Object.fromEntries(newer) };
  return { turn: Math.max(stored.turn, seen.turn), encounters };
}

/** The self-test's encounter must not make anyone bleed. @param {Loose} combat */
const isPlayed = (combat) => !combat.flags.bleedout?.scratch;

export const presentTurn = () => presentClock().turn;

/** The present turn, and whether a tracker has reached this figure in it. @param {Figure} actor @returns {Time} */
export function presentFor(actor) {
  const { turn, encounters } = presentClock();
  const hadTurn = Object.entries(encounters).some(([id, known]) =>
    hasReached(game.combats.get(id), known, turn, actor),
  );
  return { turn, hadTurn };
}

/** @param {State} state @returns {Time} */
export const timeOf = (state) => ({ turn: state.turn, hadTurn: state.had_turn });

/** Puts times in order: each turn is cut in two by the figure's own turn. @param {Time} time */
export const halves = ({ turn, hadTurn }) => 2 * turn + Number(Boolean(hadTurn));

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

/** A counter that is past the limit starts again from the last turn that anyone saw. @param {() => number[]} turnsSeen */
export function recoverClock(turnsSeen) {
  if (read("clock").turn < MOST_TURNS) return;
  const turn = turnsSeen().reduce(
    (last, each) => (each < MOST_TURNS ? Math.max(last, each) : last),
    0,
  );
  furthest = { turn, encounters: {} };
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
