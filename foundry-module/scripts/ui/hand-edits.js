// What a GM does by hand to our effects and cards, or to the mark of the dead.
import { covers } from "../actors/coverage.js";
import { liftEffect, markStable } from "../actors/inbox.js";
import { figureAt } from "../actors/lookup.js";
import { seemsFelled } from "../actors/rescuers.js";
import { accessTo } from "../actors/secrecy.js";
import { inbox, kept, stateOf } from "../actors/state.js";
import { statusId } from "../actors/statuses.js";
import { appearance } from "../actors/tokens.js";
import { dataOn } from "../cards/data.js";
import { latestOn } from "../cards/log.js";
import { t } from "../core/i18n.js";
import { personIsActing, pressedOn } from "../core/last-press.js";
import { causeOf, notify } from "../core/notices.js";
import { keptSecret } from "../core/ruleset.js";
import { sendAndTell } from "../link/clicks.js";
import { connection } from "../link/connection.js";
import { confirmed } from "../forms/dialog.js";
import { isOurs } from "../leader/effects.js";

/** The figures whose update is being announced. @type {Set<string>} */
const updating = new Set();
/** The tracker's skull makes two writes, which mean one ruling. @type {Set<string>} */
const ruling = new Set();

/** Whether the last thing pressed was on a game system's chat card, as its damage button is. */
const onSystemCard = () => pressedOn(".chat-message") && !pressedOn("[data-press]");

/** `updateActor`. @param {Figure} actor */
export function noticeUpdate({ uuid }) {
  updating.add(uuid);
  setTimeout(() => updating.delete(uuid));
}

/** `preCreateActiveEffect`. @param {Loose} effect @param {unknown} _data @param {Loose} options */
export function beforeEffectMade(effect, _data, options) {
  const actor = effect.parent;
  if (options.bleedout || actor?.documentName !== "Actor" || !covers(actor)) return;
  const marks = (/** @type {string} */ meaning) =>
    !effect._source.disabled && effect._source.statuses.includes(statusId(meaning));
  if (marks("stable")) return markedStable(actor);
  if (!marks("dead")) return;
  // When everything is secret, this is how the GM shows the table a death.
  if (stateOf(actor)?.figure.condition === "dead" && keptSecret() && byHand(actor)) return;
  markedDead(actor);
  return false;
}

/** Whoever sets it is believed, since it kills no one. The rules' own status takes its place. @param {Figure} actor */
function markedStable(actor) {
  const condition = stateOf(actor)?.figure.condition ?? "up";
  if (condition === "up" && !seemsFelled(actor)) return;
  if (condition === "dead" && accessTo(actor) !== "none")
    notify("warn", t("notice.tooLateForStable", { name: appearance(actor).name }));
  else markStable(actor).catch((error) => notify("error", causeOf(error)));
  return false;
}

/** `preUpdateCombatant`. @param {Loose} combatant @param {Loose} changes @param {Loose} options */
export function beforeCombatantUpdated({ actor, defeated }, changes, options) {
  const condition = covers(actor) ? stateOf(actor)?.figure.condition : undefined;
  // On a figure that is up, the mark alone may mean that it has fled or yielded.
  if (options.bleedout || !covers(actor)) return;
  if ((condition ?? "up") === "up" && !mayYetLive(actor)) return;
  if (changes.defeated === false && defeated && condition === "dead") offerRevival(actor);
  else if (changes.defeated && condition !== "dead") markedDead(actor);
  else return;
  return false;
}

/** Whether the blow that felled it has raised an offer, or may be about to. @param {Figure} actor */
const mayYetLive = (actor) =>
  stateOf(actor)?.question?.question.offer || (seemsFelled(actor) && !byHand(actor));

/** Systems and other modules mark a figure dead at 0 health, and that must never kill it. @param {Figure} actor */
const byHand = ({ uuid }) => !updating.has(uuid) && !onSystemCard() && personIsActing();

/** The mark is refused, and the rules make it instead. @param {Figure} actor */
function markedDead(actor) {
  const { name } = appearance(actor);
  if (!byHand(actor) || stateOf(actor)?.figure.condition === "dead") return;
  const settling =
    inbox(actor).entries.length || (connection.leader?.isPlaying(actor) && !ruling.has(actor.uuid));
  if (!game.user.isGM) notify("warn", t("notice.deadIsForGM", { name }));
  else if (settling) notify("warn", t("notice.deadMustWait", { name }));
  else rule(actor, "kill", async () => true);
}

/** @param {Figure} actor */
function offerRevival(actor) {
  const { name } = appearance(actor);
  if (game.user.isGM && byHand(actor))
    rule(actor, "revive", () =>
      confirmed(t("revive.title", { name }), t("revive.offer", { name })),
    );
}

/** @param {Figure} actor @param {string} action @param {() => Promise<unknown>} wanted */
async function rule(actor, action, wanted) {
  const [{ uuid }, revision] = [actor, kept(actor).state?.revision];
  if (ruling.has(uuid)) return;
  ruling.add(uuid);
  try {
    if (await wanted()) await sendAndTell({ kind: "override", action, uuid, revision });
  } finally {
    ruling.delete(uuid);
  }
}

/** `preDeleteActiveEffect`. @param {Loose} effect @param {Loose} options */
export function beforeEffectDeleted(effect, options) {
  const actor = effect.parent;
  if (options.bleedout || !isOurs(effect) || actor?.documentName !== "Actor" || !stateOf(actor))
    return;
  const { effect: id, removable } = effect.flags.bleedout;
  if (!game.user.isGM) notify("info", t("notice.comesBackAskGM", { effect: effect.name }));
  else if (id === "dead") offerRevival(actor);
  else if (!removable) notify("info", t("notice.comesBack", { effect: effect.name }));
  else {
    // The leader deletes it on reading the entry. Deleted first, it would only be put back.
    liftEffect(actor, id).catch((error) => notify("error", causeOf(error)));
    return false;
  }
}

/** A cleared chat log must not hide a question, or the last chance to save a life. @param {unknown} message */
export function afterCardDeleted(message) {
  const card = game.user.isGM && dataOn(message, "card");
  const actor = card && figureAt(card.uuid);
  const state = actor && stateOf(actor);
  if (!state || card.routine || state.card !== latestOn(message).revision) return;
  if (state.question || state.figure.condition === "dying")
    notify("warn", t("notice.cardDeleted", { name: card.name }));
}
