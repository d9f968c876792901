// Which event is next for one figure.
import { countersDiffer } from "../actors/counters.js";
import { covers } from "../actors/coverage.js";
import { handedClock } from "../actors/hand-over.js";
import { healthOf } from "../actors/sheet.js";
import { viewIsStale } from "../actors/stale-view.js";
import { atHome, ENTRY_KINDS, inbox, kept, stateOf } from "../actors/state.js";
import { rulesetId, stamp } from "../core/rulebook.js";
import { halves, presentFor, presentTurn, timeOf } from "../turns/clock.js";

/**
 * @typedef {object} Job
 * @property {Figure} actor
 * @property {Wire.Event} event
 * @property {Figure | null} [helper]
 * @property {string} [mode]
 * @property {number} [present] For what goes ahead of turns that the figure is still owed.
 * @property {boolean} [afresh] Ignore the stored state, which can't be read.
 */

/** @import { Time } from "../turns/clock.js" */
/** @import { Entry } from "../actors/state.js" */

/**
 * An open question may yet hold it up.
 * @param {Figure} actor
 * @param {number} until A waiting click's turn: what came later waits behind it.
 * @param {boolean} followsScores Whether to refresh a view that was drawn from other scores.
 * @returns {Wire.Event | null}
 */
export function nextEvent(actor, until, followsScores) {
  const [{ state }, present] = [kept(actor), presentFor(actor)];
  const stale = followsScores && state && covers(actor) && viewIsStale(actor, state);
  if (stale || needsRefresh(actor, state, present.turn)) {
    const setsTurn = !state?.view.ticking || state.turn > present.turn;
    const time = onWire(handedClock(actor) ?? figureTime(actor));
    return { id: "refresh", kind: "refresh", ...time, sets_turn: setsTurn };
  }
  if (!covers(actor)) return null;
  if (state?.question?.question.to === "helper" && state.turn < Math.min(present.turn, until))
    return { id: `lapse-${state.card}`, kind: "lapse", turn: state.turn };
  const [entry] = inbox(actor).entries;
  const next = earlier(entry ?? present, present);
  const upTo = next.turn > until ? { turn: until } : next;
  if (state?.view.own_turn && !state.had_turn && halves(timeOf(state)) < halves(upTo))
    return turnEvent("own_turn", state, state.turn);
  if (state?.view.ticking && state.turn < upTo.turn)
    return turnEvent("end_turn", state, state.turn);
  if (next.turn > until) return null;
  return entry ? entryEvent(entry, present) : null;
}

/** The weapon is for the module alone. @param {Entry} entry @param {Time} present @returns {Wire.Event} */
export function entryEvent(entry, present) {
  const { weapon: _weapon, ...change } = /** @type {Loose} */ (entry.change);
  return { ...change, id: entry.id, ...onWire(earlier(entry, present)) };
}

/** @param {"end_turn" | "own_turn"} kind @param {State} state @param {number} turn @returns {Wire.Event} */
export const turnEvent = (kind, state, turn) => ({
  // A refresh changes the revision but not this, so a held turn keeps its dice.
  id: `${kind === "end_turn" ? "turn" : "own"}-${turn}-${state.undo?.revision}`,
  kind,
  turn,
});

/**
 * How far the figure's own story has got. It lags the present while turns or blows wait, and what
 * goes ahead of those must happen at this time, or they would be skipped.
 * @param {Figure} actor @returns {Time}
 */
export function figureTime(actor) {
  const [state, present] = [stateOf(actor), presentFor(actor)];
  const next = earlier(inbox(actor).entries[0] ?? present, present);
  if (!state?.view.ticking) return next;
  return earlier(state.view.own_turn ? timeOf(state) : { turn: state.turn, hadTurn: true }, next);
}

/** An entry of the present turn is believed about the tracker, which may have been rewound since. @param {Time} time @param {Time} present */
const earlier = (time, present) => (time.turn > present.turn ? present : time);

/** @param {Time} time */
export const onWire = ({ turn, hadTurn }) => ({
  turn: Math.max(0, turn),
  had_turn: Boolean(hadTurn),
});

/**
 * False for a blow or a turn that a restored backup has never seen. Only those leave a trace.
 * @param {Figure} actor @param {Wire.Event} event
 */
export function stillWaits(actor, { id, kind, turn }) {
  if (kind === "end_turn" || kind === "lapse") return turn < presentTurn();
  if (kind === "own_turn") return halves({ turn }) < halves(presentFor(actor));
  return !ENTRY_KINDS.includes(kind) || inbox(actor).entries.some((entry) => entry.id === id);
}

/** @param {Figure} actor @param {State | null} state @param {number} present */
function needsRefresh(actor, state, present) {
  if (!covers(actor)) return Boolean(state?.ruleset && hasHistory(state));
  const { hp, max } = healthOf(actor);
  const { entries, strays } = inbox(actor);
  if (!state) return !entries.length && (strays.length > 0 || (hp <= 0 && max > 0));
  // A state from the future would never see a turn end.
  if (!atHome(actor, state) || state.turn > present) return true;
  if (hasHistory(state) && (state.ruleset !== rulesetId() || state.stamp !== stamp())) return true;
  const hidesDepth = hp === 0 && state.figure.hp < 0;
  const edited = (hp !== state.figure.hp && !hidesDepth) || countersDiffer(actor, state.view);
  return !entries.length && (strays.length > 0 || edited);
}

/** A figure that is merely up can wait for its next event to learn of new rules. @param {State} state */
const hasHistory = ({ figure, question }) =>
  figure.condition !== "up" ||
  figure.losses.length > 0 ||
  Boolean(figure.links?.length) ||
  Object.keys(figure.notes).length > 0 ||
  Boolean(question);

/**
 * The health on the sheet that nothing waiting explains, or null if there is no telling.
 * @param {Figure} actor @param {Wire.State | null} state
 */
export function healthSeen(actor, state) {
  const [first] = inbox(actor).entries;
  if (first) return !state || first.revision === state.revision ? first.before : null;
  return state && kept(actor).keys.length > 1 ? null : healthOf(actor).hp;
}
