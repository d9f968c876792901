// No one dies unseen: what piled up while no one was leading goes to the GM first.
import { figureAt } from "../actors/lookup.js";
import { inbox, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { catchUpOn, postCatchUp } from "../cards/post.js";
import { fixedId } from "../core/ids.js";
import { endOfTurn } from "./next-event.js";

/**
 * @typedef {object} Backlog
 * @property {number} turn
 * @property {{ uuid: string, name: string, entries: string[], blows: number[], turns: number, deadly: boolean }[]} figures
 */

export class CatchUp {
  /** The turn, and the entries, that were already there when this tab began to see things. */
  #since = 0;
  /** @type {Set<string>} */
  #unseen = new Set();
  /** Whether each held figure's next event is known to kill. @type {Map<string, boolean>} */
  #held = new Map();
  /** @type {Map<string, string>} */
  #deadly = new Map();
  /** @type {Map<string, { mode: string, turn: number, entries: string[] }>} */
  #verdicts = new Map();

  /** @param {Figure[]} figures @param {number} present */
  begin(figures, present) {
    this.#since = present;
    for (const actor of figures) for (const { id } of inbox(actor).entries) this.#unseen.add(id);
  }

  /** @param {string} uuid */
  holds = (uuid) => this.#held.has(uuid);

  /** @param {string} uuid */
  release = (uuid) => this.#held.delete(uuid);

  /** The daemon says that this event would kill. @param {import("./next-event.js").Job} job */
  foundDeadly({ actor, event }) {
    this.#deadly.set(actor.uuid, event.id);
  }

  /** @param {Click} click */
  decide({ choice, turn, figures = [] }) {
    const mode = choice === "waive" ? "waive" : "live";
    for (const { uuid, entries = [] } of figures) this.#verdicts.set(uuid, { mode, turn, entries });
  }

  /**
   * How an event is to be sent, or null if it must wait for the GM.
   * @param {Figure} actor @param {Wire.Event} event @param {number} present
   * @returns {import("./next-event.js").Job | null}
   */
  job(actor, event, present) {
    const [verdict, state] = [this.#verdicts.get(actor.uuid), stateOf(actor)];
    const isTurn = event.kind === "end_turn";
    if (!isTurn && event.kind !== "wound") return { actor, event };
    if (verdict && (isTurn ? event.turn < verdict.turn : verdict.entries.includes(event.id))) {
      if (!isTurn || verdict.mode !== "waive" || !state)
        return { actor, event, mode: verdict.mode };
      const upTo = Math.min(verdict.turn, present, inbox(actor).entries[0]?.turn ?? present);
      return { actor, event: endOfTurn(state, upTo - 1), mode: "waive" };
    }
    const unseen = isTurn ? event.turn < this.#since : this.#unseen.has(event.id);
    // A blow that waited behind a question is as fresh as the answer.
    const age = present - Math.max(event.turn, state?.turn ?? 0);
    const deadly = this.#deadly.get(actor.uuid) === event.id;
    if (deadly || age > (unseen && !isTurn ? 0 : 1)) {
      this.#held.set(actor.uuid, deadly);
      return null;
    }
    return { actor, event, mode: unseen ? "backlog" : "live" };
  }

  /**
   * Keep one card, which always shows all that a verdict would cover.
   * @param {number} present @param {import("../engine/link.js").Link} link
   */
  async showCard(present, link) {
    const figures = [...this.#held].flatMap(([uuid, deadly]) => {
      const actor = figureAt(uuid);
      return actor ? [summary(actor, deadly, present)] : [];
    });
    const backlog = { turn: present, figures };
    const id = figures.length ? fixedId(JSON.stringify(backlog)) : null;
    const old = game.messages.filter((message) => message.id !== id && Boolean(catchUpOn(message)));
    if (!old.length && (!id || game.messages.has(id))) return;
    // Only a tab that still leads gets an answer, so two can't replace each other's card for ever.
    await link.ask({ type: "status" });
    for (const message of old) await game.messages.get(String(message.id))?.delete();
    if (id) await postCatchUp(id, backlog);
  }
}

/** @param {Figure} actor @param {boolean} deadly @param {number} present */
function summary(actor, deadly, present) {
  const [{ entries }, state] = [inbox(actor), stateOf(actor)];
  const from = state?.view.ticking ? state.turn : (entries[0]?.turn ?? present);
  return {
    uuid: actor.uuid,
    name: appearance(actor).name,
    entries: entries.map(({ id }) => id),
    blows: entries.flatMap(({ change }) => (change.kind === "wound" ? [change.amount] : [])),
    turns: Math.max(0, present - from),
    deadly,
  };
}
