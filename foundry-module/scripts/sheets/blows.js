// Reading a blow from what game systems have in common.

/** Whether every die that counts shows its top face. Flat damage never does. @param {Loose[]} rolls */
export function isMaximum(rolls) {
  const dice = rolls.flatMap((roll) => roll.dice).filter((die) => die.values.length);
  return dice.length > 0 && dice.every((die) => Math.min(...die.values) >= die.faces);
}
