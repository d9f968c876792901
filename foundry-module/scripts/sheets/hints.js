// A route that knows the true amount leaves it here for the update that it is about to make.

/**
 * @typedef {object} Hint
 * @property {Change} change
 * @property {boolean} [setsHealth] Write the new health for the route, which would get it wrong.
 */

/** @type {Map<string, { hint: Hint, at: number }[]>} */
const waiting = new Map();
// A route that is cancelled never makes its update, and its hint must not fit a later one.
const LIFE_MS = 2000;

/** For a route that is seen through a hook. @param {Figure} actor @param {Hint} hint */
export function leaveHint(actor, hint) {
  waiting.set(actor.uuid, [...fresh(actor), { hint, at: performance.now() }]);
}

/** @param {Figure} actor @param {Hint} hint */
export function dropHint(actor, hint) {
  const others = fresh(actor).filter((each) => each.hint !== hint);
  if (others.length) waiting.set(actor.uuid, others);
  else waiting.delete(actor.uuid);
}

/**
 * For a route that is wrapped, and that awaits its update.
 * @template T @param {Figure} actor @param {Hint} hint @param {() => T} route
 */
export async function withHint(actor, hint, route) {
  leaveHint(actor, hint);
  try {
    return await route();
  } finally {
    dropHint(actor, hint);
  }
}

/** The oldest hint, since updates are made in the order that they were asked for. @param {Figure} actor */
export function takeHint(actor) {
  const hint = fresh(actor).at(0)?.hint;
  if (hint) dropHint(actor, hint);
  return hint;
}

/** @param {Figure} actor */
const fresh = (actor) =>
  (waiting.get(actor.uuid) ?? []).filter(({ at }) => performance.now() - at < LIFE_MS);
