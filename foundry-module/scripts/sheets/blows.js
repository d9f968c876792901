// Reading a blow from what game systems have in common.

import { movedBy } from "./adapter.js";

/**
 * What an `applyDamage(amount, multiplier)` does, before it clamps. The amount may be text.
 * @param {unknown} amount @param {number} [multiplier]
 */
export function dealt(amount, multiplier = 1) {
  return movedBy(-Math.floor(Number.parseInt(String(amount), 10) * multiplier) || 0);
}

/** Whether every die that counts shows its top face. Flat damage never does. @param {Loose[]} rolls */
export function isMaximum(rolls) {
  const dice = rolls.flatMap((roll) => roll.dice).filter((die) => die.values.length);
  return dice.length > 0 && dice.every((die) => Math.min(...die.values) >= die.faces);
}
