// What our buttons do. One listener serves them all, however often a card is drawn.
import { MAX_AMOUNT } from "../actors/inbox.js";
import { figureAt } from "../actors/lookup.js";
import { kept, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { actionCalled } from "../core/ruleset.js";
import { local, setLocal } from "../core/settings.js";
import { send, sendAndTell } from "../link/clicks.js";
import { blanksHtml, numberBlank, readBlanks } from "../forms/blanks.js";
import { openForm } from "../forms/dialog.js";
import { submitted } from "../forms/fields.js";
import { openLongAction } from "../forms/long-action.js";
import { sendVerdict } from "./catch-up.js";

/** The second half of a double click, which would act again or hit whatever is drawn next. @param {Event} [event] */
export const isSecondClick = (event) => /** @type {UIEvent} */ (event)?.detail > 1;

/** @type {WeakSet<HTMLElement>} */
const listening = new WeakSet();

/**
 * @param {HTMLElement} root
 * @param {(button: HTMLButtonElement) => unknown} [press]
 */
export function listenForPresses(root, press = pressForFigure) {
  if (listening.has(root)) return;
  listening.add(root);
  let busy = false;
  root.addEventListener("click", async (event) => {
    const button = /** @type {HTMLElement} */ (event.target).closest("button[data-press]");
    if (!button || isSecondClick(event) || busy) return;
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
  root.addEventListener("change", ({ target }) => {
    const tick = /** @type {HTMLInputElement} */ (target);
    if (tick.matches("[data-real-dice]")) setLocal("realDice", tick.checked);
  });
  // Foundry binds Space, Enter and Tab to its own keys, and Enter in a field should send it.
  root.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (![" ", "Enter", "Tab"].includes(event.key)) return;
    event.stopPropagation();
    const question = target.matches("input") && target.closest(".bleedout-question");
    if (event.key !== "Enter" || !question) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (question.querySelector("[data-default]"))?.click();
  });
}

/** @param {HTMLButtonElement} button */
async function pressForFigure(button) {
  const catchUp = /** @type {HTMLElement | null} */ (button.closest("[data-backlog]"));
  if (catchUp) return sendVerdict(catchUp, button.dataset);
  const { press, name, value, helper, dose, revision } = button.dataset;
  const uuid = /** @type {HTMLElement} */ (button.closest("[data-uuid]")).dataset.uuid;
  const actor = figureAt(uuid);
  if (!actor) return notify("warn", t("refused.gone"));
  const card = stateOf(actor)?.card;
  switch (press) {
    case "action":
      return act(actor, String(name), helper, {
        ...(dose && { dose: true }),
        rollNow: !local("realDice"),
      });
    case "answer": {
      const question = /** @type {HTMLElement} */ (button.closest(".bleedout-question"));
      const values = { ...readBlanks(question), ...(name && value && { [name]: value }) };
      return submitted(
        question,
        async () => void (await sendAndTell({ kind: "answer", uuid, revision: card, values })),
        (field) => field.name !== name,
      );
    }
    case "withdraw":
      return sendAndTell({ kind: "withdraw", uuid, revision: card });
    case "undo":
      return sendAndTell({ kind: "undo", uuid, revision });
    case "reroll":
      return sendAndTell({ kind: "correct", uuid, revision, values: { reroll: true } });
    case "asTyped":
      return sendAndTell({ kind: "correct", uuid, revision, values: { typed: true } });
    case "retype":
      return sendAndTell({ kind: "retype", uuid, revision, values: { amount: Number(value) } });
    case "correct":
      return openForm({
        id: `correct ${uuid} ${revision}`,
        title: t("card.correctFor", { name: appearance(actor).name }),
        content: blanksHtml([numberBlank("amount", 0, MAX_AMOUNT)], {
          values: { amount: Number(value) },
        }),
        save: (form) => send({ kind: "correct", uuid, revision, values: readBlanks(form) }),
      });
  }
}

/** @param {Figure} actor @param {string} name @param {string | undefined} helper @param {Wire.Values} given */
async function act(actor, name, helper, given) {
  const action = actionCalled(name);
  if (!action) return;
  if (helper || !action.blanks.length)
    return sendAndTell(actionClick(actor, action, given, helper));
  const state = stateOf(actor);
  const defaults = state?.view.offers.find((offer) => offer.action === name)?.defaults;
  const sendOnce = sendingOnce();
  /** @type {import("../forms/dialog.js").Form} */
  const form = {
    id: `${name} ${actor.uuid}`,
    title: `${say(action.label)}: ${appearance(actor).name}`,
    content: blanksHtml(action.blanks, { values: { health: state?.figure.hp ?? "", ...defaults } }),
    save: (element) => sendOnce(actionClick(actor, action, readBlanks(element))),
  };
  if (action.party) openLongAction(form, [actor]);
  else openForm(form);
}

/**
 * For a dialog that can be pressed again. An interrupted click may have gone through, so that very
 * click is sent again, and the leader knows it by its revisions.
 * @returns {typeof send}
 */
export function sendingOnce() {
  /** @type {Parameters<typeof send>[0] | null} */
  let interrupted = null;
  return async (click) => {
    const sent = interrupted ?? click;
    const reply = await send(sent);
    // Until a leader has answered, there is no telling.
    const unanswered = [t("refused.interrupted"), interrupted && t("refused.noLeader")];
    interrupted = unanswered.includes(String(reply.message)) ? sent : null;
    return reply;
  };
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
