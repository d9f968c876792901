// Scores that damage wears down on the sheet's own field, as it does Cairn's STR. The state has the
// total that the rules have taken, and a flag has how much of that the field shows. Field and flag
// move in one update, so a loss is taken once, even if that update is repeated or lands late.
import { numberAt, numberUpdate } from "../sheets/adapter.js";
import { adapter } from "../sheets/current.js";
import { kept } from "./state.js";

const SHOWN = "flags.bleedout.drained";

/** @param {Wire.State | null} state @param {string} score */
const drained = (state, score) =>
  state?.figure.losses.find((loss) => loss?.on_sheet && loss.score === score)?.amount ?? 0;

/** Those that this sheet has filled in. One at 0 is so only if the rules took from it. @param {Figure} actor */
export function poolsOf(actor) {
  const { pools, scorePaths } = adapter();
  return Object.keys(pools).filter(
    (score) => Number(numberAt(actor, scorePaths[score])) > 0 || drained(kept(actor).state, score),
  );
}

/**
 * What must change for the sheet to agree with a state.
 * @param {Figure} actor @param {Wire.State} state
 * @param {boolean} [afresh] The state follows no other, so any flag is from another history.
 */
export function poolsUpdate(actor, state, afresh = false) {
  /** @type {Record<string, unknown>} */
  const update = {};
  for (const [score, fullPath] of Object.entries(adapter().pools)) {
    const [path, flag] = [adapter().scorePaths[score], `${SHOWN}.${score}`];
    const [now, total] = [numberAt(actor._source, path), drained(state, score)];
    const owed = total - (afresh ? 0 : (numberAt(actor, flag) ?? 0));
    if (owed || afresh) update[flag] = total;
    if (!owed || now === undefined) continue;
    // The score may have been restored by hand before an undo gives it back.
    const most = Math.max(now, numberAt(actor, fullPath) ?? Infinity);
    Object.assign(update, numberUpdate(actor, path, Math.clamp(now - owed, 0, most)));
  }
  return update;
}
