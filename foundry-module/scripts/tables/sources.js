// Where a table comes from. The engine reads every form, so each is sent to it as a file.
import { t } from "../core/i18n.js";
import { base64Of } from "../forms/upload.js";

// In base64 it still fits a message.
const MAX_FILE_KB = 700;

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {string | object} content A file in base64, or a stored table.
 * @property {string} [rollTable] The id of a RollTable of this world.
 */

/** @param {File} file @returns {Promise<Source>} */
export async function fromFile(file) {
  if (file.size > MAX_FILE_KB * 1024) throw new Error(t("tables.tooBig", { limit: MAX_FILE_KB }));
  return { name: file.name, content: await base64Of(file) };
}

/** @param {Loose} rollTable @returns {Promise<Source>} */
export async function fromRollTable(rollTable) {
  const results = rollTable.results.map(
    (/** @type {Loose} */ { type, range, name, description, documentUuid }) => ({
      type,
      range,
      name,
      description,
      documentUuid,
    }),
  );
  const exported = JSON.stringify({ formula: rollTable.formula, results });
  const source = await fromFile(new File([exported], rollTable.name));
  return rollTable.pack ? source : { ...source, rollTable: rollTable.id };
}

/** The world's RollTables, and then each compendium's. */
export function rollTableGroups() {
  const packs = /** @type {Loose} */ (game.packs).filter(
    (/** @type {Loose} */ pack) => pack.documentName === "RollTable" && pack.visible,
  );
  const groups = [{ title: t("tables.thisWorld"), index: game.tables }, ...packs];
  return groups
    .map(({ title, index }) => ({
      title,
      tables: index.map((/** @type {Loose} */ { uuid, name }) => ({ uuid, name })),
    }))
    .filter(({ tables }) => tables.length);
}
