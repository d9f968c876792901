// The one card that shows the GM everything that is held, and where it leads.
import { figureAt } from "../actors/lookup.js";
import { inbox, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { catchUpOn } from "../cards/log.js";
import { postCatchUp } from "../cards/post.js";
import { fixedId } from "../core/ids.js";
import { DaemonError } from "../link/link.js";
import { cutsFor, presentFor, presentTurn } from "../turns/clock.js";
import { diceAsked } from "./catch-up.js";
import { requestFor } from "./event-runner.js";
import { entryEvent, figureTime, onWire } from "./next-event.js";

/** @import { Link } from "../link/link.js" */

const UNKNOWN = [{ key: "catchUp.unknown", values: {} }];

export const entriesOnCard = () =>
  game.messages.contents.flatMap(
    (message) => catchUpOn(message)?.figures.flatMap(({ entries }) => entries) ?? [],
  );

export class CatchUpCard {
  #link;
  /** Each figure's last preview, since the card is checked after every event. @type {Map<string, { asked: string, warnings: Wire.Text[] }>} */
  #previews = new Map();

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** @param {Map<string, Wire.Event | null>} held */
  async show(held) {
    const backlog = { turn: presentTurn(), figures: /** @type {HeldFigure[]} */ ([]) };
    for (const [uuid, event] of [...held].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const actor = figureAt(uuid);
      if (actor)
        backlog.figures.push({ ...summary(actor), warnings: await this.#warnings(actor, event) });
    }
    const id = backlog.figures.length ? fixedId(JSON.stringify(backlog)) : null;
    const old = game.messages.filter((message) => message.id !== id && Boolean(catchUpOn(message)));
    if (!old.length && (!id || game.messages.has(id))) return;
    // Only a tab that still leads gets an answer, so two can't replace each other's card for ever.
    await this.#link.ask({ type: "status" });
    for (const message of old) await game.messages.get(String(message.id))?.delete();
    if (id) await postCatchUp(id, backlog);
  }

  /** @param {Figure} actor @param {Wire.Event | null} next @returns {Promise<Wire.Text[]>} */
  async #warnings(actor, next) {
    const present = presentFor(actor);
    const event = next ?? { id: "refresh", kind: "refresh", ...onWire(figureTime(actor)) };
    const message = {
      type: "preview",
      request: { ...requestFor({ actor, event }), ref: 0 },
      inbox: inbox(actor).entries.map((entry) => entryEvent(entry, present)),
      had_turn: present.hadTurn,
      missed: cutsFor(actor).flatMap(({ turn, missed }) => (missed && turn >= 0 ? [turn] : [])),
    };
    const [asked, last] = [JSON.stringify(message), this.#previews.get(actor.uuid)];
    if (last?.asked === asked) return last.warnings;
    const { warnings } = await this.#link.ask(message).catch((error) => {
      if (error instanceof DaemonError) return { warnings: UNKNOWN };
      throw error;
    });
    this.#previews.set(actor.uuid, { asked, warnings });
    return warnings;
  }
}

/** @param {Figure} actor */
function summary(actor) {
  const [{ entries }, state, present] = [inbox(actor), stateOf(actor), presentFor(actor)];
  /** @param {string} kind */
  const amounts = (kind) =>
    entries.flatMap(({ change }) =>
      change.kind === kind && "amount" in change ? [change.amount] : [],
    );
  const [blows, healings] = [amounts("wound"), amounts("healing")];
  const turns = present.turn - Math.max(0, state?.question ? state.turn : figureTime(actor).turn);
  return {
    uuid: actor.uuid,
    name: appearance(actor).name,
    entries: entries.map(({ id }) => id),
    blows,
    healings,
    others: entries.length - blows.length - healings.length,
    turns,
    hadTurn: Boolean(present.hadTurn),
    ownTurn: Boolean(state?.view.own_turn && present.hadTurn && (turns > 0 || !state.had_turn)),
    asking: Boolean(diceAsked(state)),
    question: Boolean(state?.question),
    offer: Boolean(state?.question?.question.offer),
  };
}
