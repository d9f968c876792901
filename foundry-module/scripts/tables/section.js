// The tables' part of the Rules window: what is in use, and the ways to change it.
import { t } from "../core/i18n.js";
import { fixedId } from "../core/ids.js";
import { causeOf, notify } from "../core/notices.js";
import { rulesetInfo } from "../core/ruleset.js";
import { templatePath } from "../core/templates.js";
import { connection } from "../link/connection.js";
import { forgetEdits } from "../forms/fields.js";
import { replaceHtml } from "../forms/redraw.js";
import { openPreview, whyUnused } from "./preview.js";
import { followedBy, refusals, startRollTable } from "./roll-tables.js";
import { everyTable, inUse, MAX_KB, replaced, same, sizeOf, useTable } from "./store.js";

/** @import { OwnTable } from "./store.js" */

/** @type {HTMLElement | null} */
let shown = null;
/** @type {Loose} */
let template;
let busy = false;

/** @param {HTMLElement} place */
export async function drawTables(place) {
  shown = place;
  place.onchange = (event) => handle(event, "select", choose);
  place.onclick = (event) => handle(event, "[data-table-press]", press);
  // Once it is loaded the section is drawn at once, so that the window keeps its scrolling.
  template ??= await foundry.applications.handlebars.getTemplate(templatePath("tables"));
  redrawTables();
}

export function redrawTables() {
  if (!shown?.isConnected || !template) return;
  const [book, size] = [rulesetInfo(), sizeOf(everyTable())];
  const rows = book?.tables.map((name) => row(book, name)) ?? [];
  const tooMuch = size > MAX_KB && t("tables.overLimit", { size, limit: MAX_KB });
  replaceHtml(shown, template({ rows, tooMuch }));
}

/** @param {Wire.RulesetInfo} book @param {string} name */
function row({ id, ships_tables: ships }, name) {
  const own = inUse(id)[name];
  const earlier = replaced().filter((each) => each.ruleset === id && !same(each.own, own));
  const choices = [
    ...(own ? [{ value: "", label: own.source }] : []),
    { value: own ? "ours" : "", label: t(ships ? "tables.ours" : "tables.none") },
    ...earlier.map((each) => ({
      value: keyOf(each.own),
      label: t("tables.earlier", { source: each.own.source, words: firstWords(each.own) }),
    })),
  ];
  const refusal = own?.rollTable && followedBy(own) && refusals.get(own.rollTable);
  return {
    name,
    label: t(`${id}.table.${name}`),
    choices,
    own: Boolean(own),
    ours: !own && ships,
    about: own && about(own),
    refusal: refusal && t("tables.editRefused", { cause: refusal }),
  };
}

/** Pasted tables all have one name. @param {OwnTable} own */
const firstWords = ({ table }) => [...(table.rows[0].text ?? "")].slice(0, 30).join("");

/** @param {OwnTable} own */
const keyOf = (own) => fixedId(JSON.stringify(own));

/** @param {OwnTable} own */
function about(own) {
  const { rows, dice, rolled_with: rolledWith = "rule" } = own.table;
  return [
    t("tables.about.rows", { count: rows.length, size: sizeOf([own]) }),
    t(`tables.about.${rolledWith}`, { dice: dice ?? t("tables.about.oneDie") }),
    own.rollTable ? t(followedBy(own) ? "tables.about.follows" : "tables.about.deleted") : "",
  ].join(" ");
}

/**
 * @param {Event} event @param {string} selector
 * @param {(ruleset: string, name: string, control: Loose) => Promise<unknown>} act
 */
async function handle(event, selector, act) {
  event.stopPropagation();
  const control = /** @type {Loose} */ (event.target).closest(selector);
  const book = rulesetInfo();
  if (!control || !book || (busy && event.type === "click")) return;
  busy = true;
  try {
    await act(book.id, control.closest("[data-table]").dataset.table, control);
  } catch (error) {
    notify("warn", causeOf(error));
  }
  busy = false;
  redrawTables();
}

/** @param {string} ruleset @param {string} name @param {HTMLSelectElement} select */
async function choose(ruleset, name, select) {
  const { value } = select;
  // The first choice is always the table in use.
  forgetEdits(select);
  const own = replaced().find((each) => keyOf(each.own) === value)?.own ?? null;
  if (own || value === "ours") await useTable(ruleset, [name], own);
  if (!own || !connection.connected) return;
  const preview = await connection.ask({ type: "preview_table", source: own.table });
  for (const words of whyUnused(preview, [name])) notify("warn", words);
}

/** @param {string} ruleset @param {string} name @param {HTMLElement} button */
async function press(ruleset, name, { dataset: { tablePress } }) {
  const own = inUse(ruleset)[name];
  if (tablePress === "load") return openPreview(ruleset, name);
  if (tablePress === "edit") return openPreview(ruleset, name, own);
  if (tablePress === "copy") return startRollTable(ruleset, name);
  const { csv } = await connection.ask(
    own ? { type: "download_table", table: own.table } : { type: "starter_table", ruleset, name },
  );
  foundry.utils.saveDataToFile(csv, "text/csv", `${name}.csv`);
}
