// When someone deletes one of our effects or cards by hand.
import { liftEffect } from "../actors/inbox.js";
import { figureAt } from "../actors/lookup.js";
import { stateOf } from "../actors/state.js";
import { dataOn } from "../cards/data.js";
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { isOurs } from "../leader/effects.js";

/** `preDeleteActiveEffect`. @param {Loose} effect @param {Loose} options */
export function beforeEffectDeleted(effect, options) {
  const actor = effect.parent;
  if (options.bleedout || !isOurs(effect) || actor?.documentName !== "Actor" || !stateOf(actor))
    return;
  const { effect: id, removable } = effect.flags.bleedout;
  if (!removable || !game.user.isGM) {
    notify(
      "info",
      t(game.user.isGM ? "notice.comesBack" : "notice.comesBackAskGM", { effect: effect.name }),
    );
    return;
  }
  // The leader deletes it on reading the entry. Deleted first, it would only be put back.
  liftEffect(actor, id).catch((error) => notify("error", causeOf(error)));
  return false;
}

/** A cleared chat log must not hide a question, or the last chance to save a life. @param {unknown} message */
export function afterCardDeleted(message) {
  const card = game.user.isGM && dataOn(message, "card");
  const actor = card && figureAt(card.uuid);
  const state = actor && stateOf(actor);
  if (!state || state.card !== card.revision) return;
  if (state.question || state.figure.condition === "dying")
    notify("warn", t("notice.cardDeleted", { name: card.name }));
}
