// Which of the journal's entries are kept when they grow old: those of figures that are still down.
import { inParty } from "../../actors/coverage.js";
import { figureAt } from "../../actors/lookup.js";
import { stateOf } from "../../actors/state.js";
import { parsed } from "../../core/json.js";

/** A test for old entries, which must be given them oldest first. */
export function worthKeeping() {
  /** The revisions of the records that were kept, so that each keeps its mark of being done. */
  const kept = new Set();
  return (/** @type {unknown} */ entry) => {
    const { record, revision } = parsed(entry) ?? {};
    const state = record?.result?.state;
    if (!state) return kept.delete(revision);
    const keeps = isDown(figureAt(state.uuid));
    if (keeps) kept.add(state.revision);
    return keeps;
  };
}

/** @param {Figure | null} actor */
function isDown(actor) {
  const state = actor && stateOf(actor);
  if (!state) return false;
  // Slain monsters lie on old scenes for ever, and would fill the journal.
  if (state.figure.condition === "dead") return !actor.isToken || inParty(actor);
  return state.figure.condition !== "up" || state.view.in_danger || Boolean(state.question);
}
