// D&D 5e's other forms and summoned creatures. A form is a second actor, made from the first.
import { actorAt, holderOf } from "../../core/identity.js";
import { ACTOR } from "../../sheets/adapter.js";
import { on } from "../../sheets/hooks.js";
import { wrapIfPresent } from "../../sheets/wrap.js";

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

/** A player who reverts can't delete the form, and only takes its mark off. @param {Figure} actor */
const isCastOff = (actor) =>
  !flagsOf(actor).isPolymorphed && game.actors.has(flagsOf(actor).originalActor);

/** A form that was cast off, or an actor whose form is out in its place. @param {Figure} actor */
export const isSpare = (actor) =>
  !actor.isToken &&
  (isCastOff(actor) ||
    game.actors.some((form) => flagsOf(form).previousActorIds?.includes?.(actor.id)));

/** @param {Figure} actor @param {boolean} optedIn @param {number} hp */
export function isLeftToSystem(actor, optedIn, hp) {
  const { isPolymorphed, originalActor, summon } = flagsOf(actor);
  if (isPolymorphed && !sharesHealth(actor)) return true;
  // At 0 with nothing of ours, it has handed its figure to its other self, or waits to be handed it.
  const { state, inbox } = actor.flags.bleedout ?? {};
  const holdsFigure = Object.keys({ ...state, ...inbox }).length > 0;
  if (hp <= 0 && !holdsFigure && (originalActor || formsOf(actor).length)) return true;
  return !optedIn && Boolean(summon?.origin || isCastOff(actor));
}

/** Whether the system is about to copy a form's hit points to it, which is no blow. @param {Figure} actor */
export const isReturning = (actor) =>
  !actor.isToken &&
  [...changing].some((form) => !form.isToken && flagsOf(form).originalActor === actor.id);

/** @param {import("../../sheets/adapter.js").Covers} covers @param {import("../../sheets/adapter.js").SheetButtons} buttons */
export function watchForms(covers, buttons) {
  on("dnd5e.transformActorV2", (_host, _beast, { flags }) => {
    for (const group of ["state", "inbox", "forms", "formOf"]) delete flags.bleedout?.[group];
  });
  wrapChange("transformInto", covers, async (host, change) => {
    const [before, moveTo] = [formsOf(host), buttons.handOver?.(host)];
    const result = await change();
    const form = formsOf(host).find((each) => !before.includes(each));
    if (form) await moveTo?.(form);
    return result;
  });
  // A new token must be known for the old one, even if its form had health of its own.
  const hasFigure = (/** @type {Figure} */ form) =>
    covers(figureBehind(form)) || (form.isToken && Boolean(form.flags.bleedout));
  wrapChange("revertOriginalForm", hasFigure, async (form, change) => {
    const [original, moveTo] = [originalOf(form), buttons.handOver?.(figureBehind(form))];
    // The figure goes first, since the system deletes the form with all that it holds.
    if (original && flagsOf(form).isPolymorphed) await moveTo?.(original);
    const back = await change();
    // An unlinked token comes back as a new token.
    if (back?.documentName === "Token") await moveTo?.(back.actor);
    return back;
  });
}

/** @param {Figure} form */
const originalOf = (form) =>
  form.isToken ? null : actorAt(`Actor.${flagsOf(form).originalActor}`);

/** A form with its own health may have been taken from one that holds the figure. @param {Figure} form */
function figureBehind(form) {
  const holder = holderOf(originalOf(form)?.uuid);
  return holder && holder !== originalOf(form) ? holder : form;
}

/**
 * A double click would change a figure twice at once, and leave it on the wrong actor.
 * @param {string} method @param {(actor: Figure) => boolean} covers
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
