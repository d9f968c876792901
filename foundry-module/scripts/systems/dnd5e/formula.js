// A roll's formula as the rules take it: whole dice that are added or taken off, and a number.

/** @typedef {{ flat: number, dice: Map<string, number> }} Sum The dice are counted by sign and sides, such as "-4". */

const DIE = /(\d+|\([^()]*\))?(?<![a-z])d(\d+)((?:[a-z]+[<>=]*\d*)*)/gi;
const KEEPS = /k[hl]?(\d*)/i;

/** The system's own simplifier, which gives 0 for a formula with any dice. @param {string} formula @returns {number} */
const worth = (formula) =>
  /** @type {Loose} */ (globalThis).dnd5e.utils?.simplifyBonus?.(formula) ?? 0;

/**
 * Each die is tried at its lowest and its highest, which finds its sign through any brackets. One
 * that is doubled or halved becomes dice of the same range.
 * @param {unknown[]} parts @param {Loose} [data] What its references stand for, which may be dice.
 * @returns {Sum}
 */
export function sumOf(parts, data = {}) {
  const whole = Roll.replaceFormulaData(parts.filter(Boolean).join(" + "), data, { missing: "0" });
  const formula = whole.replace(/\[[^\]]*\]/g, "");
  /** @param {number} [highest] Where the one die is that shows its highest face. */
  const total = (highest) =>
    worth(
      formula.replace(DIE, (_die, count, sides, marks, at) =>
        String(kept(count, marks) * (at === highest ? sides : 1)),
      ),
    );
  const lowest = total();
  const sum = { flat: lowest, dice: new Map() };
  for (const { index, 2: sides } of formula.matchAll(DIE)) {
    const span = Math.trunc(total(index) - lowest);
    if (!span || Number(sides) < 2) continue;
    const faces = span % (Number(sides) - 1) ? Math.abs(span) + 1 : Number(sides);
    const [key, count] = [`${span < 0 ? "-" : "+"}${faces}`, span / (faces - 1)];
    sum.dice.set(key, (sum.dice.get(key) ?? 0) + Math.abs(count));
    sum.flat -= count;
  }
  return { ...sum, flat: Math.trunc(sum.flat) };
}

/** @param {string | undefined} count @param {string} marks */
function kept(count, marks) {
  const keeps = marks.match(KEEPS);
  return keeps ? Number(keeps[1] || 1) : count ? worth(count) : 1;
}

/** Such as "2d4 - 1d6", or "" for none. @param {Sum["dice"]} dice */
export const diceText = (dice) =>
  [...dice]
    .filter(([, count]) => count > 0)
    .map(([key, count]) => `${key[0]} ${count}d${key.slice(1)}`)
    .join(" ")
    .replace(/^\+ /, "")
    .replace(/^- /, "-");

/** What one sum has on top of another, as text. @param {Sum} more @param {Sum} less */
export function beyond(more, less) {
  const counts = [...more.dice].map(([key, count]) => [key, count - (less.dice.get(key) ?? 0)]);
  const [dice, flat] = [diceText(new Map(/** @type {Loose} */ (counts))), more.flat - less.flat];
  return flat ? `${dice}${flat > 0 ? "+" : ""}${flat}` : dice;
}

/** Its average, and that of the rest if one d4 is rolled apart: added for 1, taken off for -1. @param {Sum} sum */
export function withOneD4({ flat, dice }) {
  const means = [...dice].map(([key, count]) => (count * (+key + Math.sign(+key))) / 2);
  const average = means.reduce((a, b) => a + b, flat);
  const d4 = dice.has("+4") ? 1 : dice.has("-4") ? -1 : 0;
  return { d4, rest: Math.trunc(average - 2.5 * d4), average: Math.trunc(average) };
}
