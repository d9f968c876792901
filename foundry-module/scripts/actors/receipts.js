// The one answer to late writes. Foundry's updates are absolute, so each of the leader's writes to
// an actor's or item's own fields leaves a counted receipt in the same update, and removes those
// that it saw. A write that lands late then shows as a second receipt, and its fields are put back
// as the newest receipt has them, or as a person has edited them since.
import { parsed } from "../core/json.js";
import { earlierReceipts } from "../core/migrations.js";
import { ours } from "../core/module.js";
import { removal } from "../core/versions.js";

const [RECEIPTS, EDITED] = ["flags.bleedout.receipts", "flags.bleedout.edited"];
// An owner can write a receipt too, so it may name nothing that they couldn't change themselves.
const SAFE = /^(system|flags)\.(?!bleedout\.receipts)[\w.-]+$/;

/**
 * @typedef {object} Receipt
 * @property {string} key
 * @property {number} count
 * @property {string[]} done What has been written for the latest result, as "revision track".
 * @property {string[]} wrote The paths of this write.
 * @property {Record<string, unknown>} fields Every path that a leader has written, with its value after it.
 */

/** The newest first. Of two with one count, the one that landed first stands. @param {Loose} document @returns {Receipt[]} */
function receipts(document) {
  const flags = document.flags.bleedout ?? {};
  const all = Object.entries(flags.receipts ?? earlierReceipts(flags));
  return all
    .filter(([key]) => /^w\d{1,9}_\w{1,9}$/.test(key) && !isInherited(document, key))
    .map(([key, raw]) => {
      const { done, wrote, fields } = parsed(raw) ?? {};
      const count = Number.parseInt(key.slice(1), 10);
      return { key, count, done: texts(done), wrote: texts(wrote), fields: Object(fields) };
    })
    .sort((a, b) => b.count - a.count);
}

/** @param {unknown} list */
const texts = (list) => (Array.isArray(list) ? list.map(String) : []);

/** An unlinked token can't remove what its base actor has. @param {Loose} document @param {string} key */
const isInherited = (document, key) =>
  document.documentName === "Actor" &&
  document.isToken &&
  Boolean(/** @type {Loose} */ (game.actors.get(document.id))?.flags.bleedout?.receipts?.[key]);

/** @param {Loose} document @param {string} deed */
export const isDone = (document, deed) => Boolean(receipts(document)[0]?.done.includes(deed));

/** @param {Loose} document */
export const hasLateWrite = (document) => receipts(document).length > 1;

/**
 * These fields with their receipt, as one update.
 * @param {Loose} document @param {Record<string, unknown>} fields @param {string} [deed] "revision track".
 * @returns {Record<string, unknown>}
 */
export function withReceipt(document, fields, deed) {
  const seen = receipts(document);
  const { count = 0, done = [], fields: known = {} } = seen[0] ?? {};
  const now = Object.keys(known).map((path) => [
    path,
    foundry.utils.getProperty(document._source, path),
  ]);
  const sameResult = (/** @type {string} */ each) => each.split(" ")[0] === deed?.split(" ")[0];
  const receipt = {
    done: deed ? [...done.filter(sameResult), deed] : done,
    wrote: Object.keys(fields),
    fields: { ...Object.fromEntries(now), ...fields },
  };
  // Two leaders that make the same write must leave two receipts.
  const key = `w${count + 1}_${foundry.utils.randomID(6)}`;
  const removals = seen.map((each) => removal(RECEIPTS, each.key));
  return Object.assign({ ...fields, [`${RECEIPTS}.${key}`]: JSON.stringify(receipt) }, ...removals);
}

/** What people have set since this receipt was written. @param {Loose} document @param {Receipt} receipt */
function editsSince(document, { key }) {
  const edited = parsed(document.flags.bleedout?.edited);
  return edited?.since === key ? Object(edited.fields) : {};
}

/** `preUpdateActor` and `preUpdateItem`: an edit of such a field is noted in its own update. @param {Loose} document @param {Loose} changed */
export function noteEdit(document, changed) {
  const [newest] = receipts(document);
  if (!newest || foundry.utils.getProperty(changed, RECEIPTS)) return;
  const edits = Object.keys(newest.fields).flatMap((path) => {
    const [was, to] = [document._source, changed].map((data) =>
      foundry.utils.getProperty(data, path),
    );
    return to === undefined || to === was ? [] : [[path, to]];
  });
  if (!edits.length) return;
  const fields = { ...editsSince(document, newest), ...Object.fromEntries(edits) };
  foundry.utils.setProperty(changed, EDITED, JSON.stringify({ since: newest.key, fields }));
}

/** @param {Loose} document @param {object} [options] */
export async function takeBackLateWrites(document, options) {
  const [newest, ...late] = receipts(document);
  if (!late.length) return;
  const truth = { ...newest.fields, ...editsSince(document, newest) };
  const paths = late
    .flatMap(({ wrote }) => wrote)
    .filter((path) => SAFE.test(path) && Object.hasOwn(truth, path));
  const fields = Object.fromEntries(paths.map((path) => [path, truth[path]]));
  await document.update(withReceipt(document, fields), { ...options, diff: false, ...ours() });
}
