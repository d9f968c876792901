// What follows a commit. Every step can be repeated without harm.
import { postCard, retireCard, strikeCard } from "../cards/post.js";
import { choices, choose } from "../coverage.js";
import { cardId, figureAt, fixedId, ours } from "../ids.js";
import { hasStatus, registered, statusId } from "../statuses.js";
import { asNumber } from "../systems/adapter.js";
import { adapter } from "../systems/current.js";
import { reconcileDefeated, reconcileEffects } from "./effects.js";

/** @param {Figure} actor @param {Wire.Result} result @returns {(() => Promise<unknown>)[]} */
export function aftermath(actor, result) {
  const { helper, state, learned, strike, retire } = result;
  // The card comes last, so if it is there the helper has been dealt with, and may have moved on.
  if (game.messages.has(cardId(state.revision))) return [];
  return [
    async () => helper && moveDose(helper, state.revision),
    async () => helper && setProne(helper),
    ...learned.map((score) => () => remember(score)),
    () => reconcileEffects(actor),
    () => reconcileDefeated(actor),
    async () => strike && strikeCard(strike),
    async () => retire && retireCard(retire),
    () => postCard(actor, result),
  ];
}

/** The quantity and its mark change in one write. @param {Wire.HelperChange} change @param {string} revision */
async function moveDose({ uuid, item: id, doses }, revision) {
  const item = /** @type {Loose} */ (id && figureAt(uuid)?.items.get(id));
  if (!item || item.flags.bleedout?.dose === revision) return;
  const path = adapter().quantityPath;
  const stored = foundry.utils.getProperty(item._source, path);
  const left = Math.max(0, (asNumber(stored) ?? 0) + doses);
  await item.update(
    { [path]: typeof stored === "string" ? String(left) : left, "flags.bleedout.dose": revision },
    ours(),
  );
}

/** An ordinary status, which the player takes off on standing up. @param {Wire.HelperChange} change */
async function setProne({ uuid, prone }) {
  const [actor, status] = [/** @type {Loose} */ (figureAt(uuid)), statusId("prone")];
  if (!actor || !status || prone === null) return;
  // A fixed id, so that two leaders can't each add one.
  const { _id = fixedId("prone"), name, img } = registered(status);
  if (!prone) return void (await actor.effects.get(_id)?.delete(ours()));
  if (hasStatus(actor, "prone") || actor.effects.has(_id)) return;
  const showIcon = game.release.generation >= 14 && {
    showIcon: /** @type {Loose} */ (CONST).ACTIVE_EFFECT_SHOW_ICON.ALWAYS,
  };
  const data = { _id, name: game.i18n.localize(name), img, statuses: [status], ...showIcon };
  await actor.createEmbeddedDocuments("ActiveEffect", [data], { keepId: true, ...ours() });
}

/** @param {Wire.Learned} learned */
async function remember({ uuid, score, value }) {
  const actor = figureAt(uuid);
  if (actor) await choose(actor, { scores: { ...choices(actor).scores, [score]: value } });
}
