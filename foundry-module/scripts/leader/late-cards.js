// An old leader's card may land late: bringing back a closed question, or replacing a struck card.
import { figureAt } from "../actors/lookup.js";
import { kept } from "../actors/state.js";
import { dataOn } from "../cards/data.js";
import { strikeCard } from "../cards/post.js";
import { cardId } from "../core/ids.js";

export async function repairCards() {
  for (const message of /** @type {Loose[]} */ (game.messages.contents)) {
    const { asks, strikes } = message.flags.bleedout ?? {};
    const card = (asks || strikes) && dataOn(message, "card");
    if (card && asks && isClosed(card)) await message.delete();
    if (card && strikes && isUnstruck(strikes)) await strikeCard(card.uuid, strikes);
  }
}

/** @param {import("../cards/data.js").CardData} card */
function isClosed(card) {
  const actor = figureAt(card.uuid);
  const state = actor && kept(actor).state;
  return Boolean(state && !(state.question && state.card === card.revision));
}

/** @param {string} revision */
function isUnstruck(revision) {
  const message = /** @type {Loose} */ (game.messages.get(cardId(revision)));
  return Boolean(message && !message.flags.bleedout?.struck);
}
