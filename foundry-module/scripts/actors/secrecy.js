// The one place that decides who may know what of a figure.
import { read } from "../core/settings.js";
import { appearance } from "./tokens.js";

/** @typedef {"none" | "public" | "all"} Access "public" is everything but the countdown. */

const secrecy = () => read("rules").secrecy;

/** Whether only GMs may know of it. @param {Figure} actor */
export const isSecret = (actor) => secrecy() === "gm" || appearance(actor).hidden;

/** What a card may hold in the open, since any player can be shown it. */
export const countdownIsPublic = () => secrecy() === "public";

/** @param {Figure | null} actor Null once it is deleted. @returns {Access} */
export function accessTo(actor) {
  if (game.user.isGM) return "all";
  if (actor && isSecret(actor)) return "none";
  return countdownIsPublic() || actor?.isOwner ? "all" : "public";
}

/** @template {{ countdown: boolean }} T @param {T[]} lines @param {Access} access */
export const linesFor = (lines, access) =>
  lines.filter((line) => access === "all" || !line.countdown);

/**
 * Whom to whisper to; no one means everyone.
 * @param {Figure} actor @param {"gm" | "owner" | null} [only] For what is kept closer than the figure is.
 */
export function audienceOf(actor, only = null) {
  if (only === "gm" || isSecret(actor)) return gms();
  return only ? idsOf((user) => actor.testUserPermission(user, "OWNER")) : [];
}

export const gms = () => idsOf((user) => user.isGM);

/** @param {(user: Loose) => boolean} wanted */
const idsOf = (wanted) => game.users.filter(wanted).map(({ id }) => String(id));

/**
 * What a token may show, since everyone sees the same token. An unseen effect still changes scores
 * and can be lifted by the GM, but has no icon.
 * @param {State} state
 */
export function marksOf({ figure: { condition }, view }) {
  const unseen = secrecy() === "gm";
  return {
    condition: unseen && condition !== "up" ? "down" : condition,
    defeated: !unseen && condition === "dead",
    effects: view.effects
      .filter((effect) => effect.removable || !unseen)
      .map((effect) => ({ ...effect, unseen })),
  };
}
