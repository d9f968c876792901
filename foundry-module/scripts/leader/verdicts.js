// The GM's Resolve and Waive. They are saved, since a question may hold one up past a reload.
import { figureAt } from "../actors/lookup.js";
import { inbox, stateOf } from "../actors/state.js";
import { read, write } from "../core/settings.js";
import { halves, presentFor, timeOf, turnFor } from "../turns/clock.js";

/** @import { Verdict } from "../core/settings.js" */

/** @param {string} uuid */
export const verdictOn = (uuid) =>
  read("verdicts").given.findLast((each) => figureAt(each.uuid)?.uuid === uuid);

/** @param {Click} click */
export async function saveVerdicts({ choice, turn, figures = [] }) {
  /** @type {Verdict[]} */
  const fresh = figures.flatMap(({ uuid, entries = [], hadTurn, asking }) => {
    const actor = figureAt(uuid);
    if (!actor) return [];
    const upTo = { turn: turnFor(actor, turn), hadTurn: Boolean(hadTurn) };
    const mode = choice === "waive" ? "waive" : "live";
    return { uuid, mode, ...upTo, entries, rolls: Boolean(asking) };
  });
  const others = read("verdicts").given.filter((old) =>
    fresh.every(({ uuid }) => uuid !== old.uuid),
  );
  await write("verdicts", { given: [...others, ...fresh] });
}

export async function dropSpentVerdicts() {
  const { given } = read("verdicts");
  const inForce = given.filter(coversSomething);
  if (inForce.length < given.length) await write("verdicts", { given: inForce });
}

/** @param {Verdict} verdict */
function coversSomething(verdict) {
  const actor = figureAt(verdict.uuid);
  if (!actor || verdict.turn > presentFor(actor).turn) return false;
  const state = stateOf(actor);
  const behind = state && halves(timeOf(state)) < halves(verdict);
  return (
    (behind &&
      (state.question ||
        state.view.own_turn ||
        (state.view.ticking && state.turn < verdict.turn))) ||
    inbox(actor).entries.some(({ id }) => verdict.entries.includes(id))
  );
}
