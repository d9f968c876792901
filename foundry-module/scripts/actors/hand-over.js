// Moves a figure from one actor to another, as when a character changes form.
import { actorAt, idOf, uuidsIn } from "../core/identity.js";
import { ours } from "../core/module.js";
import { removal } from "../core/versions.js";
import { adapter } from "../sheets/current.js";
import { covers } from "./coverage.js";
import { inbox, kept } from "./state.js";
import { countersCopied } from "./tracks.js";

const [FORMS, FORM_OF] = ["flags.bleedout.forms", "flags.bleedout.formOf"];

/**
 * Call it before the change, which may delete the actor.
 * @param {Figure} from @returns {(to: Figure) => Promise<void>} Moves it, with all that waits.
 */
export function handOver(from) {
  const [id, holds] = [idOf(from), covers(from)];
  return async (to) => {
    const original = actorAt(id);
    const known = original ? uuidsIn(original, "forms").filter(actorAt) : [];
    const forms = [...known.filter((uuid) => uuid !== to.uuid), to.uuid].join(" ");
    // The figure moves with the second write, all at once.
    if (original && original !== to) await original.update({ [FORMS]: forms }, ours());
    const identity = original === to ? { [FORMS]: forms } : { [FORM_OF]: `${to.uuid} ${id}` };
    const update = { ...(holds && copied(from, to, id)), ...identity };
    await to.update(update, { ...adapter().writeOptions, ...ours() });
    if (actorAt(from.uuid) && (from !== original || goesOn(from))) await empty(from);
  };
}

/** @param {Figure} from @param {Figure} to @param {string} id */
function copied(from, to, id) {
  const [{ state, keys, raw }, { entries }] = [kept(from), inbox(from, id)];
  const waiting = entries.map(({ id: key, ...entry }) => [
    `flags.bleedout.inbox.${key}`,
    JSON.stringify(entry),
  ]);
  const oldStates = kept(to).keys.filter((key) => state && key !== keys[0]);
  const played = inbox(to, id).entries.filter((old) => entries.every((each) => each.id !== old.id));
  return {
    ...Object.assign(
      {},
      ...oldStates.map((key) => removal("flags.bleedout.state", key)),
      ...played.map((old) => removal("flags.bleedout.inbox", old.id)),
    ),
    ...(state && { [`flags.bleedout.state.${keys[0]}`]: raw }),
    ...Object.fromEntries(waiting),
    ...countersCopied(from, to),
    ...adapter().healthUpdate(to, adapter().health(from).hp),
  };
}

/** The first actor keeps a copy in case its form is just deleted, but not one that would go on rolling. @param {Figure} actor */
function goesOn(actor) {
  const { state } = kept(actor);
  const down = state && (state.view.ticking || state.figure.condition !== "up");
  return down || inbox(actor).entries.length > 0;
}

/** @param {Figure} actor */
const empty = (actor) =>
  actor.update(
    { ...removal("flags.bleedout", "state"), ...removal("flags.bleedout", "inbox") },
    ours(),
  );
