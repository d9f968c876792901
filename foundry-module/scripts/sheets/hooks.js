/** Listen to a game system's hook, which the typings don't know. @param {string} hook @param {(...args: Loose[]) => unknown} listener */
export const on = (hook, listener) => /** @type {Loose} */ (Hooks).on(hook, listener);
