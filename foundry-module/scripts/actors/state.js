// Reading what is stored on an actor: its state, and its inbox.
import { parsed } from "../core/json.js";
import { FORMAT, read } from "../core/settings.js";

/**
 * @typedef {object} Kept
 * @property {State | null} state
 * @property {number} count The highest, whether or not its state can be read.
 * @property {string[]} keys Every state's key, the highest first.
 * @property {string} raw
 * @property {"newer" | "unreadable" | null} fault
 *
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} world
 * @property {string} uuid
 * @property {number} order
 * @property {number} turn
 * @property {number} before
 * @property {string | null} revision
 * @property {Change | { kind: "lift", effect: string }} change
 */

const CONDITIONS = ["up", "unconscious", "dying", "stable", "dead"];
export const ENTRY_KINDS = ["wound", "healing", "other", "lift"];

/**
 * A group of our flags, without what an unlinked token inherits from its base actor.
 * @param {Figure} actor @param {"state" | "inbox"} group @returns {[string, unknown][]}
 */
function ownFlags(actor, group) {
  const base = actor.isToken ? /** @type {Loose} */ (game.actors.get(actor.id)) : null;
  const inherited = base?.flags.bleedout?.[group] ?? {};
  const flags = actor.flags.bleedout?.[group];
  const all = typeof flags === "object" ? Object.entries(flags ?? {}) : [];
  return all.filter(([key, raw]) => inherited[key] !== raw);
}

/** @param {Figure} actor @returns {Kept} */
export function kept(actor) {
  const states = ownFlags(actor, "state").filter(([key]) => /^r\d{1,9}$/.test(key));
  states.sort(([a], [b]) => Number(b.slice(1)) - Number(a.slice(1)));
  if (!states.length) return { state: null, count: 0, keys: [], raw: "", fault: null };
  const [key, raw] = states[0];
  const state = parsed(raw);
  const fault = state?.format > FORMAT ? "newer" : wellShaped(state) ? null : "unreadable";
  const keys = states.map(([each]) => each);
  return {
    state: fault ? null : state,
    count: Number(key.slice(1)),
    keys,
    raw: String(raw),
    fault,
  };
}

/** The daemon checks the rest. @param {Loose} state */
function wellShaped(state) {
  const { figure, view, question } = state ?? {};
  /** @param {Loose} list @param {(each: Loose) => unknown} test */
  const all = (list, test) => Array.isArray(list) && list.every((each) => each && test(each));
  return (
    state?.format === FORMAT &&
    typeof state.revision === "string" &&
    Number.isInteger(state.turn) &&
    Number.isInteger(figure?.hp) &&
    CONDITIONS.includes(figure.condition) &&
    [figure.injuries, figure.losses].every(Array.isArray) &&
    Boolean(figure.notes) &&
    all(view?.standing, (line) => line.text) &&
    all(view.effects, (effect) => effect.name && effect.reminder) &&
    all(view.offers, (offer) => offer.action) &&
    (!question || (question.event && all(question.question?.blanks, (blank) => blank.label)))
  );
}

/** False for what came with an import, a duplicate or a copied token. @param {Figure} actor @param {{ world: string, uuid: string }} data */
export const atHome = (actor, data) => data.uuid === actor.uuid && data.world === read("world").key;

/** The state, if it is this actor's own and the rules cover it. @param {Figure} actor */
export function stateOf(actor) {
  const { state } = kept(actor);
  return state?.ruleset && atHome(actor, state) ? state : null;
}

/** @param {Figure} actor @returns {{ entries: Entry[], strays: string[], newer: boolean }} */
export function inbox(actor) {
  const all = ownFlags(actor, "inbox").map(([id, raw]) => ({ ...parsed(raw), id }));
  const usable = (/** @type {Loose} */ entry) =>
    entry.format === FORMAT &&
    atHome(actor, entry) &&
    [entry.order, entry.turn, entry.before].every(Number.isInteger) &&
    ENTRY_KINDS.includes(entry.change?.kind) &&
    (entry.change.kind === "lift" || Number.isInteger(entry.change.amount));
  return {
    entries: all.filter(usable).sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1)),
    strays: all.filter((entry) => !usable(entry)).map(({ id }) => id),
    newer: all.some((entry) => entry.format > FORMAT),
  };
}

/** Health once these changes are made. @param {number} hp @param {Entry["change"][]} changes @param {Health} health */
export function projected(hp, changes, { max, ceiling = max, floor }) {
  const after = changes.reduce((now, change) => {
    if (change.kind === "lift") return now;
    if (change.kind === "healing") return Math.max(now, Math.min(now + change.amount, ceiling));
    return change.kind === "wound" ? now - change.amount : now + change.amount;
  }, hp);
  return Math.max(after, floor ?? -Infinity);
}

/** @param {State} state @returns {Wire.State} */
export const withoutView = ({ view: _view, ...state }) => state;
