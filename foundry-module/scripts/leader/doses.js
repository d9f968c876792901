// A dose's quantity and its mark change in one write. Marks are counted, as states are, so that
// an old leader's late write shows as a lower mark beside the newest.
import { figureAt } from "../actors/lookup.js";
import { parsed } from "../core/json.js";
import { t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { ours } from "../core/module.js";
import { removal } from "../core/versions.js";
import { asNumber } from "../sheets/adapter.js";
import { adapter } from "../sheets/current.js";

const MARKS = "flags.bleedout.doses";

/** The highest first. @param {Loose} item */
const markKeys = (item) =>
  Object.keys(item.flags.bleedout?.doses ?? {})
    .filter((key) => /^d\d{1,9}$/.test(key))
    .sort((a, b) => Number(b.slice(1)) - Number(a.slice(1)));

/** @param {Loose} item @returns {{ count: number, revision?: string, left: number }} */
function tally(item) {
  const [newest, late] = markKeys(item);
  const mark = newest && parsed(item.flags.bleedout.doses[newest]);
  const shown = adapter().doses(item);
  return {
    count: Number(newest?.slice(1) ?? 0),
    revision: mark?.revision,
    left: late ? (asNumber(mark?.left) ?? shown) : shown,
  };
}

/** @param {Loose} item @param {ReturnType<typeof tally>} mark */
async function store(item, { count, revision, left }) {
  const lower = markKeys(item).filter((key) => key !== `d${count}`);
  const update = Object.assign(
    {
      ...adapter().dosesUpdate(item, left),
      [`${MARKS}.d${count}`]: JSON.stringify({ revision, left }),
    },
    ...lower.map((key) => removal(MARKS, key)),
  );
  await item.update(update, { diff: false, ...ours() });
}

/** @param {Wire.HelperChange} change @param {string} revision */
export async function moveDose({ uuid, item: id, doses }, revision) {
  const helper = figureAt(uuid);
  const item = id && helper?.items.get(id);
  if (helper && id && !item && doses > 0)
    notify("warn", t("notice.doseGone", { name: helper.name }), true);
  if (!item) return;
  const was = tally(item);
  if (was.revision === revision) return;
  await store(item, { count: was.count + 1, revision, left: Math.max(0, was.left + doses) });
}

/** The items on which a late write has put an old quantity. @param {Figure} actor */
export const lateDoses = (actor) => actor.items.filter((item) => markKeys(item).length > 1);

/** @param {Figure} actor */
export async function repairDoses(actor) {
  for (const item of lateDoses(actor)) await store(item, tally(item));
}
