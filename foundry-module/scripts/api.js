// For macros: `game.modules.get("bleedout").api`. See docs/macros.md.
import { actionClick } from "./cards/presses.js";
import { send } from "./clicks.js";
import { stepTurn } from "./clock.js";
import { covers } from "./coverage.js";
import { connection } from "./daemon/connection.js";
import { figureAt } from "./ids.js";
import { applyChange, MAX_AMOUNT } from "./inbox.js";
import { keptSecret, rulebook } from "./rules.js";
import { inbox, stateOf } from "./state.js";
import { adapter } from "./systems/current.js";
import { t } from "./text.js";
import { openTriage } from "./windows/triage.js";

/** An actor, a token or either's uuid. @param {Loose} target @returns {Figure} */
function figure(target) {
  const found = /** @type {Loose} */ (typeof target === "string" ? fromUuidSync(target) : target);
  const actor = figureAt(("actor" in Object(found) ? found.actor : found)?.uuid);
  if (!actor) throw new Error(t("api.noFigure"));
  if (!adapter().hasHealth(actor)) throw new Error(t("api.noHealth", { name: actor.name }));
  return actor;
}

/** @param {unknown} target @param {"wound" | "healing"} kind @param {number} amount @param {Record<string, unknown>} details */
async function change(target, kind, amount, details) {
  const actor = figure(target);
  if (!actor.isOwner) throw new Error(t("refused.notYours"));
  if (!Number.isInteger(amount) || amount < 0 || amount > MAX_AMOUNT) {
    throw new Error(t("badAnswer.number", { label: t("blank.amount"), low: 0, high: MAX_AMOUNT }));
  }
  await applyChange(actor, { kind, amount, ...details });
}

/** @param {unknown} given */
const flag = (given) => (given === undefined ? undefined : Boolean(given));

export const api = Object.freeze({
  /** @param {unknown} target @param {number} amount @param {{ type?: string, critical?: boolean, maximum?: boolean }} [details] */
  hit: (target, amount, { type, critical, maximum } = {}) =>
    change(target, "wound", amount, {
      type: type ? String(type).slice(0, 100) : undefined,
      critical: flag(critical),
      maximum: flag(maximum),
    }),

  /** @param {unknown} target @param {number} amount @param {{ magical?: boolean }} [details] */
  heal: (target, amount, { magical } = {}) =>
    change(target, "healing", amount, { magical: flag(magical) }),

  /** @param {unknown} patient @param {unknown} helper @param {{ dose?: boolean }} [details] @returns {Promise<Reply>} */
  async rescue(patient, helper, { dose = false } = {}) {
    const action = rulebook()?.actions.find(({ by }) => by === "helper");
    if (!action) return { ok: false, message: t("refused.unknownAction") };
    return send(actionClick(figure(patient), action, { dose: Boolean(dose) }, figure(helper).uuid));
  },

  async stepTurn() {
    if (!game.user.isGM) throw new Error(t("refused.gmOnly"));
    await stepTurn();
  },

  /** @param {unknown} target */
  read(target) {
    const actor = figure(target);
    if (!covers(actor)) return null;
    const state = stateOf(actor);
    const { hp, max } = adapter().health(actor);
    return {
      condition: state?.figure.condition ?? "up",
      hp: state?.figure.hp ?? hp,
      max,
      injuries: state?.figure.injuries ?? [],
      notes: state?.figure.notes[state.ruleset ?? ""] ?? {},
      waiting: inbox(actor).entries.length > 0 || Boolean(state?.question),
    };
  },

  status: () => connection.status.standing,
  openTriage,
});

/** `updateActor`, on every client. @param {Figure} actor @param {Loose} options */
export function announceCondition(actor, options) {
  const { revision, was } = options.bleedout ?? {};
  const state = revision && stateOf(actor);
  if (!state || state.revision !== revision || state.figure.condition === was) return;
  if (game.user.isGM || !keptSecret())
    /** @type {Loose} */ (Hooks).callAll(
      "bleedout.conditionChanged",
      actor,
      state.figure.condition,
      was,
    );
}
