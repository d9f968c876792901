// midi-qol's damage card. Its buttons pass on only what the sheet gains or loses, so the blow is
// read from the card that was clicked.

/**
 * @typedef {object} Press What one click means for one of the card's targets.
 * @property {boolean} reverses
 * @property {boolean} repeats Whether it has been done already.
 * @property {() => void} stillApplied Tells that Reverse was refused, so that it can be pressed again.
 * @property {{ value: number, temp: number }} before Hit points, when the card was made.
 * @property {number} after
 * @property {number | undefined} amount The whole blow, if the card has it. Healing is negative.
 * @property {Loose[]} parts
 */

const BUTTONS = "#all-apply, #all-reverse, [id^=apply-], [id^=reverse-]";
const NOT_HIT_POINTS = ["temphp", "midi-none", "vitality", "maximum"];
const APPLIED_AT_ONCE = ["yesCard", "yesCardMisses"];

/** @returns {(actor: Figure, amount: number) => Press | undefined} Takes what `dnd5e.preApplyDamage` is given. */
export function watchMidiCards() {
  /** @type {{ message: Loose, reverses: boolean, double: boolean, rows: Set<Loose> } | undefined} */
  let click;
  /** What this tab last did with each row of each card. @type {Map<string, boolean>} */
  const applied = new Map();

  Hooks.on("renderChatMessageHTML", (/** @type {Loose} */ message, html) => {
    const all = message.flags["midi-qol"]?.undoDamage;
    if (!Array.isArray(all)) return;
    const note = (/** @type {Loose} */ { target, detail }) => {
      const id = target.closest(BUTTONS)?.id;
      if (!id) return;
      const rows = all.filter(
        ({ actorUuid }) => id.startsWith("all-") || id.endsWith(actorUuid?.replaceAll(".", "")),
      );
      click = {
        message,
        reverses: /^(all-)?reverse/.test(id),
        double: detail > 1,
        rows: new Set(rows),
      };
    };
    html.addEventListener("click", note, { capture: true });
  });

  return (actor, amount) => {
    if (!click) return undefined;
    const { message, reverses, double, rows } = click;
    const row = [...rows].find(({ actorUuid }) => actorUuid === actor.uuid);
    if (!rows.delete(row) || amount !== (row.oldHP - row.newHP) * (reverses ? -1 : 1))
      return undefined;
    const key = `${message.id} ${actor.uuid}`;
    const atOnce = APPLIED_AT_ONCE.includes(message._source.system?.autoApplyDamage);
    const shows = actor.system.attributes.hp.value === row.newHP;
    const done = reverses ? applied.get(key) === false : shows && (applied.get(key) ?? atOnce);
    applied.set(key, !reverses);
    const stillApplied = () => void applied.set(key, true);
    return { reverses, repeats: double || done, stillApplied, ...blowIn(row) };
  };
}

/** Cards from version 14.7 on keep the parts after resistances, and older ones their sum. @param {Loose} row */
function blowIn({ oldHP, oldTempHP, newHP, totalDamage, calculatedDamages, damageDetail }) {
  /** @type {Loose[]} */
  const parts = (calculatedDamages ?? damageDetail ?? []).filter(
    (/** @type {Loose} */ { type }) => !NOT_HIT_POINTS.includes(type),
  );
  const total = calculatedDamages
    ? Math.trunc(parts.reduce((sum, { value }) => sum + value, 0))
    : totalDamage * (newHP > oldHP ? -1 : 1);
  const amount = Number.isFinite(total) ? total : undefined;
  return { before: { value: oldHP, temp: oldTempHP ?? 0 }, after: newHP, amount, parts };
}
