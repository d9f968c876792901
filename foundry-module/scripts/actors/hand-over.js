// Moves a figure from one actor to another, as when a character changes form.
import { ours } from "../core/module.js";
import { rulesetId } from "../core/rulebook.js";
import { removal } from "../core/versions.js";
import { numberAt } from "../systems/adapter.js";
import { adapter } from "../systems/current.js";
import { timeOf } from "../turns/clock.js";
import { figureAt } from "./lookup.js";
import { inbox, kept } from "./state.js";

/**
 * The state arrives as a copied actor's would, so the rules take it up without a roll. Blows and
 * turns that still wait go with it.
 * @param {Figure} from It may have just been deleted. @param {Figure} to
 * @param {boolean} keepsCopy Whether `from` keeps the state too, in case the form is just deleted.
 */
export async function handOver(from, to, keepsCopy) {
  const [{ state, keys, raw }, { entries }] = [kept(from), inbox(from)];
  const waiting = entries.map(({ id, ...entry }) => [
    `flags.bleedout.inbox.${id}`,
    JSON.stringify({ ...entry, uuid: to.uuid }),
  ]);
  const counters = Object.values(adapter().counterPaths).map((path) => [
    path,
    numberAt(from._source, path) ?? 0,
  ]);
  const update = {
    ...(state && withoutStates(to, keys[0])),
    ...(state && { [`flags.bleedout.state.${keys[0]}`]: raw }),
    ...(state && { "flags.bleedout.handedOver": receipt(to, state) }),
    ...Object.fromEntries([...waiting, ...counters]),
    "flags.bleedout.countersHidden": Boolean(from.flags.bleedout?.countersHidden),
    ...adapter().healthUpdate(to, adapter().health(from).hp),
  };
  await to.update(update, { ...adapter().writeOptions, ...ours() });
  // What would go on rolling must not stay behind.
  const rolls = entries.length || state?.view.ticking || (state && state.figure.condition !== "up");
  if ((keepsCopy && !rolls) || !figureAt(from.uuid)) return;
  const gone = { ...removal("flags.bleedout", "state"), ...removal("flags.bleedout", "inbox") };
  await from.update(gone, ours());
}

/** A copy of the actor has the same flags, and is owed no turn. @param {Figure} actor @param {State} state */
const receipt = (actor, state) => `${actor.uuid} ${state.revision}`;

/** Where the clock stood on a figure that has been handed over, and not yet taken up. @param {Figure} actor */
export function handedClock(actor) {
  const { state } = kept(actor);
  const ticks = state?.view.ticking && state.ruleset === rulesetId();
  if (!ticks || actor.flags.bleedout.handedOver !== receipt(actor, state)) return undefined;
  return timeOf(state);
}

/** @param {Figure} actor @param {string} spared */
function withoutStates(actor, spared) {
  const keys = kept(actor).keys.filter((key) => key !== spared);
  return Object.assign({}, ...keys.map((key) => removal("flags.bleedout.state", key)));
}
