// D&D 5e's other forms and summoned creatures. A form is a second actor, made from the first.
import { ACTOR } from "./adapter.js";
import { on } from "./hooks.js";
import { wrapIfPresent } from "./wrap.js";

/** The actors whose form this tab is changing. @type {Set<Figure>} */
const changing = new Set();

/** @param {Figure} actor @returns {Loose} */
const flagsOf = (actor) => actor.flags.dnd5e ?? {};

/** A mere change of appearance keeps "self", and with it the hit points. @param {Figure} form */
function sharesHealth(form) {
  const { keep } = flagsOf(form).transformOptions ?? {};
  return Array.isArray(keep) && (keep.includes("hp") || keep.includes("self"));
}

/** @param {Figure} host @returns {Figure[]} */
const formsOf = (host) =>
  /** @type {Loose[]} */ (game.actors.contents).filter(
    (form) => sharesHealth(form) && flagsOf(form).previousActorIds?.includes?.(host.id),
  );

/** @param {Figure} actor @param {boolean} optedIn @param {number} hp */
export function isLeftToSystem(actor, optedIn, hp) {
  const { isPolymorphed, originalActor, summon } = flagsOf(actor);
  if (isPolymorphed && !sharesHealth(actor)) return true;
  // At 0 with nothing of ours, it has handed its figure to its other self, or waits to be handed it.
  const { state, inbox } = actor.flags.bleedout ?? {};
  const holdsFigure = Object.keys({ ...state, ...inbox }).length > 0;
  if (hp <= 0 && !holdsFigure && (originalActor || formsOf(actor).length)) return true;
  // A player who reverts can't delete the form, and only takes its mark off.
  const castOff = !isPolymorphed && game.actors.has(originalActor);
  // The rules would stop its clock if they let go of it before the figure is handed back.
  const handingBack = holdsFigure && sharesHealth(actor);
  return !optedIn && Boolean(summon?.origin || (castOff && !handingBack));
}

/** Whether the system is about to copy a form's hit points to it, which is no blow. @param {Figure} actor */
export const isReturning = (actor) =>
  !actor.isToken &&
  [...changing].some((form) => !form.isToken && flagsOf(form).originalActor === actor.id);

/** @param {import("./adapter.js").Covers} covers @param {import("./adapter.js").SheetButtons} buttons */
export function watchForms(covers, buttons) {
  on("dnd5e.transformActorV2", (_host, _beast, { flags }) => {
    for (const group of ["state", "inbox"]) delete flags.bleedout?.[group];
  });
  // Both wait until the tokens have changed hands, since the tracker tells whose turn has come.
  wrapChange("transformInto", covers, async (host, change) => {
    const before = formsOf(host);
    const result = await change();
    const form = formsOf(host).find((each) => !before.includes(each));
    if (form) await buttons.handOver?.(host, form, !flagsOf(host).isPolymorphed);
    return result;
  });
  wrapChange("revertOriginalForm", covers, async (form, change) => {
    const back = await change();
    // An unlinked token comes back as a new token.
    if (back)
      await buttons.handOver?.(form, back.documentName === "Token" ? back.actor : back, false);
    return back;
  });
}

/**
 * A double click would change a figure twice at once, and leave it on the wrong actor.
 * @param {string} method @param {import("./adapter.js").Covers} covers
 * @param {(actor: Figure, change: () => Promise<Loose>) => Promise<Loose>} around
 */
function wrapChange(method, covers, around) {
  wrapIfPresent(`${ACTOR}.${method}`, async (actor, wrapped, ...args) => {
    if (changing.has(actor)) return null;
    if (!covers(actor)) return wrapped(...args);
    changing.add(actor);
    return around(actor, () => wrapped(...args)).finally(() => changing.delete(actor));
  });
}
