import { t } from "../core/i18n.js";
import { pause } from "../core/pause.js";
import { whyIdle } from "../sheets/current.js";

/** A check that can't be made in this world as it stands. */
export class NotChecked extends Error {}

/** Until a world's sheet paths are confirmed, no one's health can be read. */
export function skipIfIdle() {
  if (whyIdle()) throw new NotChecked(whyIdle());
}

/** @param {unknown} found @param {unknown} expected */
export function expect(found, expected) {
  const [a, b] = [found, expected].map((value) => String(JSON.stringify(value)));
  if (a !== b) throw new Error(t("selfTest.found", { found: a, expected: b }));
}

/** @param {string[]} gone Paths, methods or hooks of the game system. */
export function expectNoneGone(gone) {
  if (gone.length) throw new Error(t("selfTest.gone", { names: gone.join(", ") }));
}

/** @param {() => unknown} happened */
export async function until(happened, seconds = 8) {
  for (const start = performance.now(); !happened(); await pause(25)) {
    if (performance.now() - start > seconds * 1000)
      throw new Error(t("selfTest.timedOut", { count: seconds }));
  }
}

/**
 * The arguments of each call of a hook for one document, or for any, while something is done.
 * @param {string} hook @param {Loose} document @param {() => Promise<unknown>} action
 * @param {(...args: Loose[]) => void} [meddle]
 */
export async function heard(hook, document, action, meddle) {
  const hooks = /** @type {Loose} */ (Hooks);
  /** @type {Loose[][]} */
  const calls = [];
  const id = hooks.on(hook, (/** @type {Loose[]} */ ...args) => {
    if (document && args[0].uuid !== document.uuid) return;
    calls.push(args);
    meddle?.(...args);
  });
  try {
    await action();
  } finally {
    hooks.off(hook, id);
  }
  return calls;
}
