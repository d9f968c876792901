// A figure's buttons, drawn for whoever is looking, on its live card and in the triage panel.
import { figureAt } from "../actors/lookup.js";
import { possibleHelpers } from "../actors/rescuers.js";
import { helperOf } from "../actors/sheet.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { actionCalled } from "../core/rulebook.js";
import { drawn } from "../core/templates.js";
import { blanksHtml } from "../forms/blanks.js";

const HELPERS_IN_SIGHT = 3;

/**
 * @param {Figure | null} actor
 * @param {{ live?: State | null, undo?: Wire.Undoable | null, stale?: Wire.Text[] }} parts
 */
export function controlsHtml(actor, { live, undo, stale = [] }) {
  const offers =
    actor && live && !live.question ? live.view.offers.filter((offer) => offer.on_card) : [];
  return drawn("controls", {
    question: actor && live?.question && question(actor, live.question),
    offers: actor ? offers.flatMap((offer) => described(actor, offer)) : [],
    stale: stale.map((label) => say(label)),
    undo: game.user.isGM &&
      undo && {
        ...undo,
        label: t(`card.undo.${undo.kind}`, { amount: undo.amount ?? 0 }),
        correctable: undo.amount !== null,
      },
  });
}

/** @param {Figure} actor @param {Wire.OpenQuestion} open */
function question(actor, { question: { to, prompt, blanks }, helper: helping }) {
  const helper = figureAt(helping);
  const names = { name: appearance(actor).name, helper: helper ? appearance(helper).name : "" };
  const asked = { gm: null, owner: actor, helper }[to];
  const has = (/** @type {string} */ kind) => blanks.find((blank) => blank.kind === kind);
  return {
    prompt: say(prompt, names),
    mine: game.user.isGM || asked?.isOwner,
    waiting: asked
      ? t("card.waitingFor", { name: appearance(asked).name })
      : t("card.waitingForGM"),
    blanks: blanksHtml(blanks, { buttons: true }),
    dice: has("dice")?.name,
    needsOk: !has("choice") && !has("dice"),
    withdrawable: game.user.isGM,
  };
}

/** @param {Figure} actor @param {Wire.Offer} offer @returns {object[]} */
function described(actor, offer) {
  const action = actionCalled(offer.action);
  if (
    !action ||
    (action.by === "owner" && !actor.isOwner) ||
    (action.by === "gm" && !game.user.isGM)
  )
    return [];
  const shared = {
    action: action.name,
    label: say(action.label),
    blocked: offer.blocked && say(offer.blocked),
  };
  if (!offer.aid) return [{ ...shared, single: true, note: offer.note && say(offer.note) }];
  const { aid } = offer;
  const helpers = possibleHelpers(actor)
    .map((each) => helperOf(each, actor))
    .filter((helper) => helper.condition === "up")
    .sort((a, b) => Number(aid.reach && b.adjacent) - Number(aid.reach && a.adjacent))
    .map((helper) => rescuer(helper, aid, Boolean(offer.blocked)));
  // A GM sees everyone's figures, which would bury the chat log.
  const inSight = helpers.splice(0, game.user.isGM ? 0 : HELPERS_IN_SIGHT);
  const more = t(inSight.length ? "card.moreHelpers" : "card.chooseHelper");
  const groups = [{ helpers: inSight }, { folded: more, helpers }].filter(
    (group) => group.helpers.length,
  );
  return groups.length ? [{ ...shared, groups }] : [];
}

/** @param {Wire.Helper} helper @param {Wire.Aid} aid @param {boolean} blocked */
function rescuer(helper, aid, blocked) {
  const score = helper.scores[aid.score];
  const dice =
    aid.dice - Math.max(0, ...helper.talents.map((talent) => aid.fewer_for_talent[talent] ?? 0));
  const tried = aid.tried.includes(helper.uuid);
  /** @param {number} count @param {string} label @param {boolean} dose */
  const way = (count, label, dose) => ({
    label,
    dose,
    disabled: blocked || tried,
    how: t(aid.explain, { dice: count, score: score ?? "?" }),
    odds:
      score === undefined
        ? "?"
        : aid.odds[count]?.at(Math.max(0, Math.min(score, aid.odds[count].length - 1))),
  });
  const { name, dose } = helper;
  const dosed =
    dose &&
    aid.fewer_for_dose &&
    t("card.withDose", { name, item: dose.name, count: dose.carried });
  const note = tried
    ? "card.tried"
    : aid.reach && !helper.adjacent
      ? `card.reach.${aid.reach}`
      : null;
  return {
    uuid: helper.uuid,
    note: note && t(note, { name }),
    ways: [way(dice, name, false), ...(dosed ? [way(dice - aid.fewer_for_dose, dosed, true)] : [])],
  };
}
