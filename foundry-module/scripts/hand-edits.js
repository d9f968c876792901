// When someone deletes one of our effects by hand.
import { liftEffect } from "./inbox.js";
import { isOurs } from "./leader/effects.js";
import { stateOf } from "./state.js";
import { causeOf, notify, t } from "./text.js";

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
