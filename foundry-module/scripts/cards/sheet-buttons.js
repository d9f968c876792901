// What a game system's own Rest and Death Save buttons do for a figure that the rules cover.
import { accessTo } from "../actors/secrecy.js";
import { healthOf } from "../actors/sheet.js";
import { inbox, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { read } from "../core/settings.js";
import { sendAndTell } from "../link/clicks.js";
import { isHeld } from "./log.js";

/** @type {import("../sheets/adapter.js").SheetButtons} */
export const sheetButtons = {
  mayRest(actor) {
    const reason = whyNoRest(actor);
    if (reason) notify("warn", t(`sheet.noRest.${reason}`, { name: appearance(actor).name }));
    return !reason;
  },

  async deathSave(actor) {
    const state = stateOf(actor);
    const asked = state?.question?.question;
    const dice = asked?.to === "owner" && asked.blanks.find((blank) => blank.kind === "dice");
    if (state && dice && !keptFromUser(actor)) {
      const values = { [dice.name]: "roll" };
      await sendAndTell({ kind: "answer", uuid: actor.uuid, revision: state.card, values });
    } else notify("info", t(whyNoSave(actor, state), { name: appearance(actor).name }));
  },
};

/** @param {Figure} actor */
const keptFromUser = (actor) => accessTo(actor) === "none";

/** @param {Figure} actor */
function whyNoRest(actor) {
  const condition = stateOf(actor)?.figure.condition ?? "up";
  // A player could otherwise press Rest to learn how bad it is.
  if (condition !== "up" && keptFromUser(actor)) return "down";
  if (condition === "dying" || condition === "dead") return condition;
  const struck = inbox(actor).entries.some(({ change }) => change.kind === "wound");
  return struck && healthOf(actor).hp <= 0 ? "unsettled" : null;
}

/** @param {Figure} actor @param {State | null} state */
function whyNoSave(actor, state) {
  if (state?.view.counters?.failures === undefined) return "advice.noDeathSaves";
  if (keptFromUser(actor)) return "sheet.deathSave.secret";
  if (isHeld(actor)) return "refused.catchingUp";
  if (state.question) return "refused.question";
  const dying = state.figure.condition === "dying";
  return `sheet.deathSave.${dying ? read("rules").rolls : "needless"}`;
}
