// What this viewer may press for a figure, while no question holds it up.
import { ableHelpers } from "../actors/rescuers.js";
import { textFor } from "../actors/secrecy.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { actionCalled } from "../core/ruleset.js";
import { read } from "../core/settings.js";
import { attemptsFor } from "./ways.js";

/** @import { Access } from "../actors/secrecy.js" */
/** @import { Attempt } from "./ways.js" */

/**
 * @typedef {object} Button
 * @property {string} action
 * @property {string} label
 * @property {string | null} hint
 * @property {boolean} amends It is the GM's second thought about a blow, and no move in the game.
 * @property {string | null} note
 * @property {string | null} blocked
 * @property {boolean} open Whether any of its buttons can be pressed.
 * @property {ReturnType<typeof helperRow>[] | null} helpers Null if it is one plain button.
 */

/** @param {Figure} actor @param {State} state @param {Access} access @returns {Button[]} */
export function offersFor(actor, { view }, access) {
  return view.offers.flatMap((button) => {
    const action = button.on_card && actionCalled(button.action);
    if (!action || !{ gm: game.user.isGM, owner: actor.isOwner, helper: true }[action.by])
      return [];
    const withheld = Boolean(button.countdown) && access !== "all";
    const helpers = action.by === "helper" ? helperRows(actor, button, withheld) : null;
    if (helpers?.length === 0) return [];
    return {
      action: action.name,
      label: say(action.label),
      hint: action.hint ? say(action.hint, { name: appearance(actor).name }) : null,
      amends: action.replays,
      note: button.note && !withheld ? say(textFor(button.note, access)) : null,
      blocked: button.blocked && say(textFor(button.blocked, access)),
      open: helpers?.some(({ ways }) => ways.some((way) => !way.disabled)) ?? !button.blocked,
      helpers,
    };
  });
}

/** @param {Figure} actor @param {Wire.Button} button @param {boolean} withheld */
function helperRows(actor, button, withheld) {
  /** @param {{ helper: Wire.Helper, ways: Attempt[] }} one */
  const canHelp = ({ helper, ways }) => ways.length > 0 && (!button.help?.reach || helper.adjacent);
  /** @param {Attempt} way */
  const shown = (way) => (withheld ? { ...way, how: t("card.secretOdds"), odds: "" } : way);
  const needs = button.help?.needs;
  return ableHelpers(actor)
    .filter(({ scores }) => !needs || scores[needs] > 0)
    .map((helper) => ({ helper, ways: attemptsFor(button.help, helper).map(shown) }))
    .sort((a, b) => Number(canHelp(b)) - Number(canHelp(a)))
    .map(({ helper, ways }) => helperRow(button, helper, ways));
}

/** @param {Wire.Button} button @param {Wire.Helper} helper @param {Attempt[]} ways */
function helperRow({ help, blocked }, { uuid, name, dose, adjacent }, ways) {
  const tried = help?.tried.includes(uuid);
  const [item] = (read("rulebooks").itemNames.dose ?? "").split(",");
  const note =
    (tried && "card.tried") ||
    (!ways.length && "card.lacksItem") ||
    (help?.reach && !adjacent && `card.reach.${help.reach}`);
  return {
    uuid,
    note: note && t(note, { name, item }),
    ways: ways.map((way) => ({
      ...way,
      label:
        way.dose && dose
          ? t("card.withDose", { name, item: dose.name, count: dose.carried })
          : name,
      disabled: Boolean(blocked || tried),
    })),
  };
}
