// The one writer of changes to tracks. It can be repeated without harm, since each write has a
// receipt. An effect can't carry one when it is deleted, so its actor first records, with a receipt,
// whether that effect is to stand.
import { figureAt } from "../actors/lookup.js";
import { hasLateWrite, isDone, takeBackLateWrites, withReceipt } from "../actors/receipts.js";
import { isSecret, placeFor } from "../actors/tracks.js";
import { t } from "../core/i18n.js";
import { parsed } from "../core/json.js";
import { ours } from "../core/module.js";
import { notify } from "../core/notices.js";
import { placeOf } from "../sheets/bindings.js";
import { adapter } from "../sheets/current.js";

/** @import { Place } from "../sheets/bindings.js" */

const [STANDS, EFFECTS] = ["flags.bleedout.stands", "flags.bleedout.trackEffects"];
const options = () => ({ bleedout: { commit: true, track: true } });

/** @param {Figure} actor @param {Wire.TrackChange} change */
const placeOfChange = (actor, { track, item }) =>
  item && item !== track ? placeOf(actor, { kind: "quantity", at: item }) : placeFor(actor, track);

/** @param {Place} place @param {Wire.TrackChange} change */
const updateFor = ({ value, update }, { by }) => update?.(Math.max(0, value + by));

/** Whether it is to one of the figure's own fields, and so goes in the commit. @param {Figure} figure @param {Wire.TrackChange} change */
const isCommitted = (figure, change) =>
  !change.helper && placeOfChange(figure, change)?.document === figure;

/** @param {Figure} figure @param {Wire.TrackChange[]} changes @returns {Record<string, unknown>} */
export function committedFields(figure, changes) {
  const own = changes.filter(
    (change) => isCommitted(figure, change) && !isSecret(figure, change.track),
  );
  return Object.assign(
    {},
    ...own.map((each) => updateFor(/** @type {Place} */ (placeOfChange(figure, each)), each)),
  );
}

/** @param {Figure} figure @param {Wire.TrackChange} change @param {string} revision */
export async function changeTrack(figure, change, revision) {
  const actor = change.helper ? figureAt(change.helper) : figure;
  if (!actor || isCommitted(figure, change)) return;
  await putRight(actor);
  const [place, deed] = [placeOfChange(actor, change), `${revision} ${change.track}`];
  if (place?.effect) return changeEffect(actor, place.effect, change, deed);
  const fields = place && updateFor(place, change);
  if (!fields && change.item && change.by > 0)
    notify("warn", t("notice.doseGone", { name: actor.name }), true);
  if (fields && !isDone(place.document, deed)) await write(place.document, fields, deed);
}

/** @param {Loose} document @param {Record<string, unknown>} fields @param {string} deed */
const write = (document, fields, deed) =>
  document.update(withReceipt(document, fields, deed), { diff: false, ...ours() });

/** The effect that a track last had is kept, so that undo brings it back whole. @param {Loose} actor @param {NonNullable<Place["effect"]>} effect @param {Wire.TrackChange} change @param {string} deed */
async function changeEffect(actor, { present, fresh }, { track, by }, deed) {
  const last = () => parsed(foundry.utils.getProperty(actor, `${EFFECTS}.${track}`));
  if (!isDone(actor, deed)) {
    if (by > 0 === Boolean(present)) return;
    const data = present?.toObject() ?? (last()?.of === fresh._id ? last().data : fresh);
    const kept = JSON.stringify({ of: fresh._id, data });
    await write(actor, { [`${STANDS}.${data._id}`]: by > 0, [`${EFFECTS}.${track}`]: kept }, deed);
  }
  const { data } = last();
  if (stands(actor, data._id)) await make(actor, data);
  else if (by < 0) await actor.effects.get(data._id)?.delete(options());
}

/** @param {Loose} actor @param {string} id @returns {boolean | undefined} */
const stands = (actor, id) => actor.flags.bleedout?.stands?.[id];

/** @param {Loose} actor @param {Loose} data */
async function make(actor, data) {
  if (actor.effects.has(data._id)) return;
  const marked = { ...data, flags: { ...data.flags, bleedout: { track: true } } };
  await actor.createEmbeddedDocuments("ActiveEffect", [marked], { keepId: true, ...options() });
}

/** `deleteActiveEffect`: whoever takes one off by hand records that it is no longer to stand. @param {Loose} effect @param {Loose} how @param {string} userId */
export async function noteRemoval({ id, parent }, how, userId) {
  if (userId === game.user.id && !how.bleedout?.track && parent && stands(parent, id))
    await parent.update({ [`${STANDS}.${id}`]: false }, ours());
}

/** A late deletion leaves no trace, so the leader must see it happen. @param {Loose} effect @param {Loose} how */
export async function undoLateRemoval(effect, how) {
  const { id, parent } = effect;
  if (how.bleedout?.track && parent && stands(parent, id)) await make(parent, effect.toObject());
}

/** @param {Figure} actor @returns {Loose[]} */
const lateEffects = (actor) =>
  actor.effects.filter(
    (/** @type {Loose} */ { id, flags }) => flags.bleedout?.track && stands(actor, id) === false,
  );

/** @param {Figure} actor */
export const hasLateWrites = (actor) =>
  hasLateWrite(actor) || actor.items.some(hasLateWrite) || lateEffects(actor).length > 0;

/** Take back whatever an old leader has written late. @param {Figure} actor */
export async function putRight(actor) {
  await takeBackLateWrites(actor, adapter().writeOptions);
  for (const item of actor.items.filter(hasLateWrite)) await takeBackLateWrites(item);
  for (const effect of lateEffects(actor)) await effect.delete(options());
}
