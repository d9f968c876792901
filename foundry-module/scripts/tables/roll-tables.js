// A RollTable of this world that is in use is read again whenever it is edited.
import { say, t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { rulesetId } from "../core/ruleset.js";
import { connection } from "../link/connection.js";
import { LinkClosed } from "../link/link.js";
import { fromRollTable } from "./sources.js";
import { inUse, same, useTable } from "./store.js";

/** @import { OwnTable } from "./store.js" */

/** Why each RollTable's latest edit is not in use, by its id. @type {Map<string, string>} */
export const refusals = new Map();

/** @param {OwnTable | undefined} own @returns {Loose} */
export const followedBy = (own) => (own?.rollTable ? game.tables.get(own.rollTable) : undefined);

/** Every GM's tab learns what was refused, and the leader stores what wasn't. */
export async function followEdits() {
  const ruleset = rulesetId();
  if (!ruleset || !connection.connected) return;
  for (const [name, own] of Object.entries(inUse(ruleset))) {
    const rollTable = followedBy(own);
    if (!rollTable) continue;
    try {
      const fresh = await reread(rollTable, own);
      const names = Object.keys(inUse(ruleset));
      if (connection.leader && !same(fresh, inUse(ruleset)[name])) {
        const [old, now] = await Promise.all([own, fresh].map(warningsOf));
        await useTable(ruleset, names, fresh, own);
        // No preview shows what an edit has done, such as leaving a total with no row.
        for (const words of now.filter((each) => !old.includes(each)))
          notify("warn", `${rollTable.name}: ${words}`);
      }
      refusals.delete(rollTable.id);
    } catch (error) {
      if (error instanceof LinkClosed) return;
      const cause = causeOf(error);
      if (refusals.get(rollTable.id) !== cause)
        notify("warn", t("tables.refused", { source: rollTable.name, cause }));
      refusals.set(rollTable.id, cause);
    }
  }
}

/** @param {OwnTable} own @returns {Promise<string[]>} */
async function warningsOf({ table }) {
  const { warnings } = await connection.ask({
    type: "preview_table",
    source: table,
    rolled_with: table.rolled_with ?? "rule",
  });
  return warnings.map((/** @type {Wire.Text} */ each) => say(each));
}

/**
 * The GM's choices hold, so a table keeps the rule's dice whatever its formula says.
 * @param {Loose} rollTable @param {Omit<OwnTable, "source">} own @returns {Promise<OwnTable>}
 */
async function reread(rollTable, own) {
  const { name, content } = await fromRollTable(rollTable);
  const { table, stale } = await connection.ask({
    type: "preview_table",
    source: content,
    edits: own.edits ?? {},
    gifts: own.gifts ?? true,
    rolled_with: own.table.rolled_with ?? "rule",
    keeps_prose: own.table.keeps_prose ?? false,
  });
  if (stale.length) throw new Error(t("tables.staleEdits", { count: stale.length }));
  return { ...own, source: name, table };
}

/** Copy one of Bleedout's own tables to a new RollTable, and use that. @param {string} ruleset @param {string} name */
export async function startRollTable(ruleset, name) {
  /** @type {{ results: { low: number, high: number, text: string }[] }} */
  const { results } = await connection.ask({ type: "starter_table", ruleset, name });
  const rollTable = await /** @type {Loose} */ (RollTable).create({
    name: t("tables.newName", { name: t(`${ruleset}.table.${name}`) }),
    formula: `1d${results.at(-1)?.low}`,
    results: results.map(({ low, high, text }) => ({
      type: "text",
      range: [low, high],
      description: `<p>${foundry.utils.escapeHTML(text)}</p>`,
    })),
  });
  const own = await reread(rollTable, { rollTable: rollTable.id, table: {}, edits: {} });
  await useTable(ruleset, [name], own);
  notify("info", t("tables.created", { name: rollTable.name }));
}
