// What is next in one figure's line.
import { covers } from "../actors/coverage.js";
import { atHome, ENTRY_KINDS, inbox, kept } from "../actors/state.js";
import { rulesetId, stamp } from "../core/rulebook.js";
import { adapter } from "../systems/current.js";
import { presentTurn } from "../turns/clock.js";

/**
 * @typedef {object} Job
 * @property {Figure} actor
 * @property {Wire.Event} event
 * @property {Figure | null} [helper]
 * @property {string} [mode]
 * @property {boolean} [afresh] Ignore the stored state, which can't be read.
 */

/**
 * @param {Figure} actor @param {number} present
 * @param {number} until A waiting click's turn: what came later waits behind it.
 * @returns {Wire.Event | null}
 */
export function nextEvent(actor, present, until) {
  const { state } = kept(actor);
  if (needsRefresh(actor, state)) return { id: "refresh", kind: "refresh", turn: present };
  if (!covers(actor) || state?.question) return null;
  const [entry] = inbox(actor).entries;
  const turn = Math.min(entry?.turn ?? present, present);
  if (state?.view.ticking && state.turn < Math.min(turn, until))
    return endOfTurn(state, state.turn);
  return entry && turn <= until ? { ...entry.change, id: entry.id, turn: Math.max(0, turn) } : null;
}

/** @param {State} state @param {number} turn @returns {Wire.Event} */
export const endOfTurn = (state, turn) => ({
  // A refresh changes the revision but not this, so a held turn keeps its dice.
  id: `turn-${turn}-${state.undo?.revision}`,
  kind: "end_turn",
  turn,
});

/**
 * False for a blow or a turn that a restored backup has never seen. Only those leave a trace.
 * @param {Figure} actor @param {Wire.Event} event
 */
export function stillWaits(actor, { id, kind, turn }) {
  if (kind === "end_turn") return turn < presentTurn();
  return !ENTRY_KINDS.includes(kind) || inbox(actor).entries.some((entry) => entry.id === id);
}

/** @param {Figure} actor @param {State | null} state */
function needsRefresh(actor, state) {
  if (!covers(actor)) return Boolean(state?.ruleset && hasStory(state));
  const { hp, max } = adapter().health(actor);
  const { entries, strays } = inbox(actor);
  if (!state) return !entries.length && (strays.length > 0 || (hp <= 0 && max > 0));
  if (!atHome(actor, state)) return true;
  if (hasStory(state) && (state.ruleset !== rulesetId() || state.stamp !== stamp())) return true;
  const hidesDepth = hp === 0 && state.figure.hp < 0;
  return !entries.length && (strays.length > 0 || (hp !== state.figure.hp && !hidesDepth));
}

/** A figure that is merely up can wait for its next event to learn of new rules. @param {State} state */
const hasStory = ({ figure, question }) =>
  figure.condition !== "up" ||
  figure.losses.length > 0 ||
  Object.keys(figure.notes).length > 0 ||
  Boolean(question);

/**
 * The health on the sheet that nothing waiting explains, or null if there is no telling.
 * @param {Figure} actor @param {Wire.State | null} state
 */
export function healthSeen(actor, state) {
  const [first] = inbox(actor).entries;
  if (first) return !state || first.revision === state.revision ? first.before : null;
  return state && kept(actor).keys.length > 1 ? null : adapter().health(actor).hp;
}
