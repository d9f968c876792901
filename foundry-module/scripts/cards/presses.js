// What our buttons do. One listener serves them all, however often a card is drawn.
import { MAX_AMOUNT } from "../actors/inbox.js";
import { figureAt } from "../actors/lookup.js";
import { kept, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { actionCalled } from "../core/rulebook.js";
import { sendAndTell } from "../engine/clicks.js";
import { blanksHtml, numberBlank, readBlanks } from "../forms/blanks.js";
import { askInDialog } from "../forms/dialog.js";

/** @type {WeakSet<HTMLElement>} */
const listening = new WeakSet();

/**
 * @param {HTMLElement} root
 * @param {(button: HTMLButtonElement) => Promise<unknown>} [press]
 */
export function listenForPresses(root, press = pressForFigure) {
  if (listening.has(root)) return;
  listening.add(root);
  let busy = false;
  root.addEventListener("click", async (event) => {
    const button = /** @type {HTMLElement} */ (event.target).closest("button[data-press]");
    // The second half of a double click would land on whichever button is drawn next.
    if (!button || event.detail > 1 || busy) return;
    busy = true;
    button.setAttribute("aria-busy", "true");
    try {
      await press(/** @type {HTMLButtonElement} */ (button));
    } catch (error) {
      notify("error", causeOf(error));
    } finally {
      busy = false;
      button.removeAttribute("aria-busy");
    }
  });
  // Foundry binds Space and Enter to its own keys, and Enter in a field should send it.
  root.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (![" ", "Enter"].includes(event.key)) return;
    event.stopPropagation();
    if (event.key !== "Enter" || !target.matches("input")) return;
    event.preventDefault();
    /** @type {HTMLElement | null | undefined} */ (
      target.closest(".bleedout-question")?.querySelector("[data-default]")
    )?.click();
  });
}

/** @param {HTMLButtonElement} button */
async function pressForFigure(button) {
  const { press, name, value, helper, dose, revision } = button.dataset;
  const uuid = /** @type {HTMLElement} */ (button.closest("[data-uuid]")).dataset.uuid;
  const actor = figureAt(uuid);
  if (!actor) return notify("warn", t("refused.gone"));
  const card = stateOf(actor)?.card;
  switch (press) {
    case "action":
      return act(actor, String(name), helper, dose ? { dose: true } : {});
    case "answer": {
      const filled = readBlanks(/** @type {HTMLElement} */ (button.closest(".bleedout-question")));
      const values = name && value ? { ...filled, [name]: value } : filled;
      return sendAndTell({ kind: "answer", uuid, revision: card, values });
    }
    case "withdraw":
      return sendAndTell({ kind: "withdraw", uuid, revision: card });
    case "undo":
      return sendAndTell({ kind: "undo", uuid, revision });
    case "correct": {
      const fields = blanksHtml([numberBlank("amount", 0, MAX_AMOUNT)], {
        values: { amount: Number(value) },
      });
      const values = await askInDialog(
        t("card.correctFor", { name: appearance(actor).name }),
        fields,
        readBlanks,
      );
      return values && sendAndTell({ kind: "correct", uuid, revision, values });
    }
  }
}

/** @param {Figure} actor @param {string} name @param {string | undefined} helper @param {Wire.Values} given */
async function act(actor, name, helper, given) {
  const action = actionCalled(name);
  if (!action) return;
  let values = /** @type {Wire.Values | null} */ (given);
  if (!helper && action.blanks.length) {
    const state = stateOf(actor);
    const defaults = state?.view.offers.find((offer) => offer.action === name)?.defaults;
    const fields = blanksHtml(action.blanks, {
      values: { health: state?.figure.hp ?? "", ...defaults },
    });
    values = await askInDialog(
      `${say(action.label)}: ${appearance(actor).name}`,
      fields,
      readBlanks,
    );
  }
  return values && sendAndTell(actionClick(actor, action, values, helper));
}

/** @param {Figure} actor @param {Wire.Action} action @param {Wire.Values} values @param {string} [helper] */
export const actionClick = (actor, action, values, helper) => ({
  kind: action.kind,
  uuid: actor.uuid,
  revision: kept(actor).state?.revision ?? null,
  action: action.name,
  values,
  helper,
});
