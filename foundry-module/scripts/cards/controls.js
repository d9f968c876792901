// Draws a figure's buttons, the same on its card, in the prompt and in the triage panel.
import { t } from "../core/i18n.js";
import { actionCalled } from "../core/ruleset.js";
import { local, read } from "../core/settings.js";
import { drawn } from "../core/templates.js";
import { blanksHtml } from "../forms/blanks.js";

/** @import { Sight } from "./sight.js" */

const HELPERS_IN_SIGHT = 3;

/** @param {Partial<Pick<Sight, "question" | "offers">> & { waiting?: string | null }} sight @param {Wire.Undoable | null} [undo] */
export function controlsHtml({ question, offers = [], waiting }, undo) {
  return drawn("controls", {
    question: question && asking(question),
    waiting,
    offers: offers.map((offer) => ({ ...offer, groups: offer.helpers && grouped(offer.helpers) })),
    ownDice: read("rules").rolls === "owner" && offers.some(({ open }) => open),
    realDice: local("realDice"),
    undo: game.user.isGM && undo && undoing(undo),
  });
}

/** @param {NonNullable<Sight["question"]>} question */
function asking(question) {
  const has = (/** @type {string} */ kind) => question.blanks.find((blank) => blank.kind === kind);
  return {
    ...question,
    blanks: blanksHtml(question.blanks, { buttons: true }),
    dice: has("dice")?.name,
    needsOk: !has("choice") && !has("dice"),
    withdrawable: game.user.isGM,
  };
}

/** @param {object[]} helpers */
function grouped(helpers) {
  // A GM sees everyone's figures, which would bury the chat log.
  const inSight = game.user.isGM ? 0 : HELPERS_IN_SIGHT;
  const more = t(inSight ? "card.moreHelpers" : "card.chooseHelper");
  return [
    { helpers: helpers.slice(0, inSight) },
    { folded: more, helpers: helpers.slice(inSight) },
  ].filter((group) => group.helpers.length);
}

/** @param {Wire.Undoable} undo */
function undoing(undo) {
  const { kind, amount, meant, typed } = undo;
  const action = actionCalled(undo.action ?? undefined);
  return {
    ...undo,
    label: action
      ? t("card.undoNamed", { action: action.label })
      : t(`card.undo.${kind}`, { amount: amount ?? 0 }),
    correctable: amount !== null,
    retype: typeof meant === "number" && t("card.retype", { meant }),
    asTyped: typeof typed === "number" && t("card.asTyped", { typed }),
    rerollable: typeof undo.reroll === "number",
  };
}
