// A figure's buttons, drawn for whoever is looking, on its live card and in the triage panel.
import { figureAt } from "../actors/lookup.js";
import { possibleHelpers } from "../actors/rescuers.js";
import { helperOf } from "../actors/sheet.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { actionCalled } from "../core/rulebook.js";
import { read } from "../core/settings.js";
import { drawn } from "../core/templates.js";
import { blanksHtml } from "../forms/blanks.js";
import { waysToHelp } from "./ways.js";

/** @import { Way } from "./ways.js" */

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
    undo: game.user.isGM && undo && undoing(undo),
  });
}

/** @param {Wire.Undoable & { reroll?: number | null }} undo */
function undoing(undo) {
  const { kind, amount, meant } = undo;
  const action = actionCalled(undo.action ?? undefined);
  return {
    ...undo,
    label: action
      ? t("card.undoNamed", { action: action.label })
      : t(`card.undo.${kind}`, { amount: amount ?? 0 }),
    correctable: amount !== null,
    retype: typeof meant === "number" && t("card.retype", { meant }),
    rerollable: typeof undo.reroll === "number",
  };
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
  const note = offer.note && say(offer.note);
  if (action.by !== "helper" && !offer.aid) return [{ ...shared, single: true, note }];
  const reach = offer.aid?.reach;
  const helpers = possibleHelpers(actor)
    .map((each) => helperOf(each, actor))
    .filter((helper) => helper.condition === "up")
    .map((helper) => ({ helper, ways: waysToHelp(offer, helper) }))
    .sort((a, b) => Number(canHelp(b, reach)) - Number(canHelp(a, reach)))
    .map(({ helper, ways }) => helperRow(offer, helper, ways));
  // A GM sees everyone's figures, which would bury the chat log.
  const inSight = helpers.splice(0, game.user.isGM ? 0 : HELPERS_IN_SIGHT);
  const more = t(inSight.length ? "card.moreHelpers" : "card.chooseHelper");
  const groups = [{ helpers: inSight }, { folded: more, helpers }].filter(
    (group) => group.helpers.length,
  );
  return groups.length ? [{ ...shared, note, groups }] : [];
}

/** @param {{ helper: Wire.Helper, ways: Way[] }} one @param {Wire.Aid["reach"] | undefined} reach */
const canHelp = ({ helper, ways }, reach) => ways.length > 0 && (!reach || helper.adjacent);

/** @param {Wire.Offer} offer @param {Wire.Helper} helper @param {Way[]} ways */
function helperRow({ aid, help, blocked }, { uuid, name, dose, adjacent }, ways) {
  const tried = (help ?? aid)?.tried.includes(uuid);
  const [item] = (read("rulebooks").itemNames.dose ?? "").split(",");
  const note =
    (tried && "card.tried") ||
    (!ways.length && "card.lacksItem") ||
    (aid?.reach && !adjacent && `card.reach.${aid.reach}`);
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
