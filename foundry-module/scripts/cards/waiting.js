// What holds a figure up, and whom that leaves this viewer waiting for.
import { hasPlayerHere } from "../actors/presence.js";
import { inbox } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { connection } from "../link/connection.js";
import { presentFor } from "../turns/clock.js";
import { isHeld } from "./log.js";

/** @param {Figure | null} asked Whose player must answer, or null for the GM. */
export function waitingFor(asked) {
  if (asked && hasPlayerHere(asked)) return t("card.waitingFor", { name: appearance(asked).name });
  return game.user.isGM ? null : t(game.users.activeGM ? "card.waitingForGM" : "waiting.noGM");
}

/** Why its numbers may be behind, or null if they aren't. @param {Figure} actor @param {State | null} state */
export function unsettled(actor, state) {
  if (isHeld(actor)) return game.user.isGM ? t("waiting.verdict") : t("waiting.catchUp");
  const count = inbox(actor).entries.filter(({ id }) => id !== state?.question?.event.id).length;
  const turns = state?.view.ticking && !state.question ? presentFor(actor).turn - state.turn : 0;
  if (!count && turns <= 0) return null;
  const what = count ? t("triage.waiting", { count }) : t("triage.turnsWaiting", { count: turns });
  // Only a GM's tab knows whether the host answers, but nothing else takes this long.
  const away = !state?.question && !connection.connected;
  return away ? `${what} ${t(game.user.isGM ? "waiting.host" : "waiting.gmsHost")}` : what;
}
