// An old leader's card may land late: bringing back a closed question, or replacing a card that
// has since been struck or added to.
import { figureAt } from "../actors/lookup.js";
import { kept } from "../actors/state.js";
import { dataOn } from "../cards/data.js";
import { strikeCard } from "../cards/post.js";
import { cardId } from "../core/ids.js";

/** All that this tab has seen added to each card, by its message's id. @type {Map<string, { notes: object, struckNotes: object }>} */
const added = new Map();

/** @param {Loose} message */
export function rememberNotes({ id, flags: { bleedout } }) {
  if (!bleedout?.notes) return;
  const { notes, struckNotes } = added.get(id) ?? {};
  added.set(id, {
    notes: { ...notes, ...bleedout.notes },
    struckNotes: { ...struckNotes, ...bleedout.struckNotes },
  });
}

export async function repairCards() {
  for (const message of /** @type {Loose[]} */ (game.messages.contents)) {
    const { asks, strikes, notes = {} } = message.flags.bleedout ?? {};
    rememberNotes(message);
    const known = added.get(message.id);
    const lost = Object.keys(known?.notes ?? {}).some((id) => !notes[id]);
    if (lost && dataOn(message, "card")) await message.update({ "flags.bleedout": known });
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
