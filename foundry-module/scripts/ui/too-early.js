// A GM who steps back over a turn that killed may have gone on to it by mistake.
import { stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { confirmed } from "../forms/dialog.js";
import { isTurnEvent } from "../leader/next-event.js";
import { sendAndTell } from "../link/clicks.js";
import { halves, presentFor } from "../turns/clock.js";

/** The revisions of the deaths that have been asked about. @type {Set<string>} */
const asked = new Set();

/** `updateCombat`. @param {Loose} combat @param {unknown} _changes @param {unknown} _options @param {string} userId */
export function afterTrackerMoved(combat, _changes, _options, userId) {
  if (userId !== game.user.id || !game.user.isGM) return;
  for (const { actor } of combat.combatants) if (actor) offerUndo(actor);
}

/** @param {Figure} actor */
async function offerUndo(actor) {
  const state = stateOf(actor);
  if (state?.figure.condition !== "dead" || !state.undo || !isTurnEvent(state.undo)) return;
  const { revision } = state.undo;
  if (halves(presentFor(actor)) >= (state.played_to ?? 0) || asked.has(revision)) return;
  asked.add(revision);
  const { name } = appearance(actor);
  if (await confirmed(t("tooEarly.title", { name }), t("tooEarly.offer", { name })))
    await sendAndTell({ kind: "undo", uuid: state.uuid, revision });
}
