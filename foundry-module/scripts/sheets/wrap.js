/** What the adapter uses of its system. Of each list, one must be there. @type {string[][]} */
const reliedOn = [];

/** Have it noticed if none of these is there. @param {...string} targets Paths from the global object. */
export const relyOn = (...targets) => void reliedOn.push(targets);

export const missingTargets = () =>
  reliedOn.filter((targets) => !targets.some(exists)).map(([first]) => first);

/**
 * Wrap a method or a getter, through libWrapper when it is active.
 * @param {string} target A path from the global object.
 * @param {(self: Loose, wrapped: (...args: Loose[]) => Loose, ...args: Loose[]) => unknown} wrapper
 */
export function wrap(target, wrapper) {
  relyOn(target);
  if (game.modules.get("lib-wrapper")?.active) {
    /** @this {unknown} @param {Loose} wrapped @param {Loose[]} args */
    const registered = function (wrapped, ...args) {
      return wrapper(this, wrapped, ...args);
    };
    libWrapper.register("bleedout", target, registered, "MIXED");
    return;
  }
  const { owner, name } = locate(target);
  const found = describe(owner, name);
  if (!found) throw new Error(`Bleedout can't find ${target}.`);
  const own = Object.hasOwn(owner, name);
  /** @this {unknown} @param {Loose[]} args */
  const replacement = function (...args) {
    // An inherited method is looked up at each call, since another module may wrap it later.
    const original = /** @type {PropertyDescriptor} */ (
      own ? found : describe(Object.getPrototypeOf(owner), name)
    );
    return wrapper(this, (original.get ?? original.value).bind(this), ...args);
  };
  Object.defineProperty(owner, name, { ...found, [found.get ? "get" : "value"]: replacement });
}

/**
 * For what the adapter can play without. The GM is told if it is gone, so call this only on the
 * versions that should have it.
 * @param {string | string[]} targets With several, the first that is there.
 * @param {Parameters<typeof wrap>[1]} wrapper
 */
export function wrapIfPresent(targets, wrapper) {
  const found = [targets].flat().find(exists);
  if (found) wrap(found, wrapper);
  else relyOn(...[targets].flat());
}

/** @param {string} target */
export function exists(target) {
  const { owner, name } = locate(target);
  return describe(owner, name) !== undefined;
}

/** @param {string} target */
function locate(target) {
  const steps = target.split(".");
  const name = String(steps.pop());
  return { owner: steps.reduce((/** @type {Loose} */ at, step) => at?.[step], globalThis), name };
}

/** @param {object | null | undefined} owner @param {string} name @returns {PropertyDescriptor | undefined} */
function describe(owner, name) {
  if (!owner) return undefined;
  return (
    Object.getOwnPropertyDescriptor(owner, name) ?? describe(Object.getPrototypeOf(owner), name)
  );
}
