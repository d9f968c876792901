// With Dice So Nice, what shows a figure's fate waits for its dice. Its state never does.
// Each client follows its own animation, and the leader's decides when the icons are written.
import { cardId } from "../core/ids.js";
import { stateOf } from "./state.js";

// Dice So Nice never answers for an animation that didn't start.
const MOST_WAIT_MS = 6000;

/** Each figure's newest throw: the id of its card, and how to end the wait. @type {Map<string, { card: string, land: () => void }>} */
const throws = new Map();
/** @type {Map<string, State | null>} */
const lastShown = new Map();

const dice3d = () => /** @type {Loose} */ (game).dice3d;

/** @param {Figure} actor */
export const diceInAir = ({ uuid }) => throws.has(uuid);

/** @param {Figure} actor */
export const stopWaitingForDice = ({ uuid }) => throws.get(uuid)?.land();

/** The state from before the roll, while its dice are in the air. @param {Figure} actor */
export function stateShown(actor) {
  if (!diceInAir(actor)) lastShown.set(actor.uuid, stateOf(actor));
  return lastShown.get(actor.uuid) ?? null;
}

/**
 * `updateActor`. The wait starts at the commit, which comes before the card that has the dice.
 * @param {Figure} actor @param {Loose} options @param {(actor: Figure) => void} onLanded
 */
export function noticeThrow(actor, options, onLanded) {
  if (!dice3d()) return;
  const { rolled, revision } = options.bleedout ?? {};
  if (!rolled || revision !== stateOf(actor)?.revision) return void stateShown(actor);
  const thrown = {
    card: cardId(revision),
    land() {
      if (throws.get(actor.uuid) !== thrown) return;
      throws.delete(actor.uuid);
      onLanded(actor);
    },
  };
  throws.set(actor.uuid, thrown);
  setTimeout(thrown.land, MOST_WAIT_MS);
}

/** `createChatMessage`. Dice So Nice throws a message's rolls, and hides it until they land. @param {Loose} message */
export async function followDice(message) {
  const thrown = [...throws.values()].find(({ card }) => card === message.id);
  if (!thrown) return;
  if (message.rolls.length) await dice3d().waitFor3DAnimationByMessageID(message.id);
  thrown.land();
}
