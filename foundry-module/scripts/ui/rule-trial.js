// Has the engine try a ruleset's options before they are stored.
import { everyFigure, inParty } from "../actors/coverage.js";
import { helperOf, sheetOf } from "../actors/sheet.js";
import { say, t } from "../core/i18n.js";
import { rulesMessage } from "../core/ruleset.js";
import { connection } from "../link/connection.js";
import { LinkClosed } from "../link/link.js";
import { adapter } from "../sheets/current.js";

const MOST_TRIED = 12;

/**
 * @typedef {object} Trial
 * @property {Wire.Values} sound The edits that can be stored.
 * @property {Record<string, string>} faults By option.
 * @property {Wire.RulesTried["slips"]} [slips] By option.
 * @property {object} summary For the template of that name.
 */

/** @typedef {{ sheet: Wire.Sheet, helper: Wire.Helper }} Member */

/** @returns {Member[]} */
export const partyToTry = () =>
  everyFigure()
    .filter((actor) => inParty(actor) && adapter().hasHealth(actor))
    .slice(0, MOST_TRIED)
    .map((actor) => ({ sheet: sheetOf(actor), helper: helperOf(actor) }));

/**
 * @param {Wire.RulesetInfo} book @param {Wire.Values} edits
 * @param {Member[]} party Whose chances to count, which can take seconds.
 * @returns {Promise<Trial>}
 */
export async function tryOptions(book, edits, party) {
  const { options, tables, files } = rulesMessage();
  const message = { type: "try_rules", ruleset: book.id, tables, files, party };
  /** @type {Wire.RulesTried} */
  let tried;
  try {
    tried = await connection.ask({ ...message, options: { ...options, ...edits } });
  } catch (error) {
    if (error instanceof LinkClosed) return withoutDaemon(book, edits);
    throw error;
  }
  const { faults, slips, sentences, chances } = tried;
  if (Object.keys(faults).length && Object.keys(edits).length) {
    // One bad field doesn't hold back the others, unless they are what broke a stored one.
    const others = Object.entries(edits).filter(([name]) => !(name in faults));
    const blamed = others.length < Object.keys(edits).length;
    const rest = await tryOptions(book, blamed ? Object.fromEntries(others) : {}, party);
    const held = blamed ? [] : others.map(([name]) => [name, t("rules.heldBack")]);
    return { ...rest, faults: { ...rest.faults, ...Object.fromEntries(held), ...faults } };
  }
  const summary = {
    sentences: sentences.map((sentence) => say(sentence)),
    chances: chances.map((each, index) => ({ ...each, name: party[index].sheet.name })),
    whys: [...new Set(chances.flatMap(({ why }) => (why ? [say(why)] : [])))],
  };
  return { sound: edits, faults, slips, summary };
}

/** Only the engine can read a formula, so none is stored unread. @param {Wire.RulesetInfo} book @param {Wire.Values} edits @returns {Trial} */
function withoutDaemon({ options_schema: { properties } }, edits) {
  const formulas = Object.keys(edits).filter((name) => properties[name].format === "formula");
  return {
    sound: Object.fromEntries(Object.entries(edits).filter(([name]) => !formulas.includes(name))),
    faults: Object.fromEntries(formulas.map((name) => [name, t("rules.savedLater")])),
    summary: { whys: [t("rules.summary.needsDaemon")] },
  };
}
