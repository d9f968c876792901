// What differs between Foundry v13 and v14.

/** The part of an update that deletes a key. @param {string} path @param {string} key */
export function removal(path, key) {
  if (game.release.generation < 14) return { [`${path}.-=${key}`]: null };
  const { ForcedDeletion } = /** @type {Loose} */ (foundry.data).operators;
  return { [`${path}.${key}`]: new ForcedDeletion() };
}

/** @typedef {{ key: string, type: "add" | "override", value: string }} ScoreChange */

/** @param {ScoreChange[]} changes */
export function byGeneration(changes) {
  if (game.release.generation >= 14) {
    const { ALWAYS, NEVER } = /** @type {Loose} */ (CONST).ACTIVE_EFFECT_SHOW_ICON;
    return changes.length ? { showIcon: NEVER, system: { changes } } : { showIcon: ALWAYS };
  }
  const { ADD, OVERRIDE } = CONST.ACTIVE_EFFECT_MODES;
  return {
    changes: changes.map(({ key, type, value }) => ({
      key,
      value,
      mode: type === "add" ? ADD : OVERRIDE,
    })),
  };
}
