import { sheetOf } from "./sheet.js";

/** Whether the sheet has changed under a figure's numbers and odds. @param {Figure} actor @param {State} state */
export function viewIsStale(actor, { view: { basis } }) {
  if (!basis) return false;
  const { scores, dice, max_hp } = sheetOf(actor);
  /** @type {Record<string, number | string>} */
  const now = { ...scores, ...dice, max_hp };
  return Object.keys({ ...basis, ...now }).some((name) => basis[name] !== now[name]);
}
