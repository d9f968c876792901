// The system's own ways of using a lifesaver, which come to the same as Bleedout's buttons.
import { t } from "../../core/i18n.js";
import { ours } from "../../core/module.js";
import { causeOf, notify } from "../../core/notices.js";
import { declaredTracks } from "../../core/ruleset.js";
import { on } from "../../sheets/hooks.js";
import { deathWard, featureScores } from "./features.js";

/** @import { Covers, SheetButtons } from "../../sheets/adapter.js" */

const WARD_SECONDS = 8 * 3600;
/** By the feature's identifier, the option of an offer that it is. @type {Record<string, string>} */
const OPTIONS = {
  "relentless-endurance": "relentless_endurance",
  "relentless-rage": "relentless_rage",
};

/** @param {Covers} covers @param {SheetButtons} buttons */
export function watchCards(covers, buttons) {
  // The offer is taken in its place, or the use would be spent and the offer left unpaid for.
  on("dnd5e.preUseActivity", ({ actor, item }) => {
    const option = OPTIONS[item.identifier];
    return !(option && covers(actor) && buttons.takeOffer?.(actor, option));
  });
  on("dnd5e.preApplyDamage", (actor, amount, _updates, options) => {
    const card = options.originatingMessage ?? options.origin;
    const spell = amount < 0 && covers(actor) && itemOn(card);
    // Otherwise it is only a healing, and the GM is asked whether that raises the dead.
    if (spell?.identifier !== "revivify" || !spell.actor) return true;
    if (!featureScores(spell.actor).revivify) return true;
    return !buttons.help?.(actor, spell.actor, "revivify");
  });
  // Neither of these spells has an effect to apply in its 2014 form.
  on("createChatMessage", (card, _options, userId) => {
    const spell = !card.isRoll && itemOn(card);
    if (!spell?.actor?.testUserPermission(card.author, "OWNER") || spell.effects.size) return;
    const [targets, isMine] = [targetsOn(card).filter(covers), userId === game.user.id];
    if (spell.identifier === "spare-the-dying" && isMine)
      for (const target of targets) buttons.help?.(target, spell.actor, "spare");
    if (spell.identifier !== "death-ward" || !declaredTracks().some(isWard)) return;
    if (isMine && !targetsOn(card).length) notify("info", t("sheet.wardNeedsTarget"));
    if (game.user === game.users.activeGM)
      for (const target of targets)
        ward(target, spell).catch((error) => notify("error", causeOf(error)));
  });
}

/** @param {Wire.Track} track */
const isWard = ({ name }) => name === "death_ward";

/** @param {Loose} card @returns {Loose} */
const itemOn = (card) =>
  card?.documentName === "ChatMessage" ? card.getAssociatedItem() : undefined;

/** Version 6 keeps them in the card's data. @param {Loose} card @returns {Figure[]} */
function targetsOn(card) {
  const named = [...(card.system.targets ?? card.flags.dnd5e?.targets ?? [])];
  const found = named.map(({ actor, uuid }) => fromUuidSync(actor ?? uuid, { strict: false }));
  return /** @type {Loose[]} */ (found).filter((each) => each?.documentName === "Actor");
}

/** @param {Loose} actor @param {Loose} spell */
async function ward(actor, { name, img, uuid: origin }) {
  if (deathWard(actor).value) return;
  const duration =
    game.release.generation < 14
      ? { seconds: WARD_SECONDS }
      : { value: WARD_SECONDS, units: "seconds" };
  await actor.createEmbeddedDocuments("ActiveEffect", [{ name, img, origin, duration }], ours());
}
