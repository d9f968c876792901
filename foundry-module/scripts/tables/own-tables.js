// A GM's own injury tables. The daemon reads them; the world keeps the last good reading.
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { read, write } from "../core/settings.js";
import { connection } from "../engine/connection.js";
import { DaemonError, LinkClosed } from "../engine/link.js";

const MAX_FILE_BYTES = 256 * 1024;

/** @param {string} ruleset @param {string} name @param {import("../core/settings.js").OwnTable | null} own */
export async function keepTable(ruleset, name, own) {
  const { tables } = read("rules");
  const { [name]: _old, ...others } = tables[ruleset] ?? {};
  await write("rules", {
    tables: { ...tables, [ruleset]: own ? { ...others, [name]: own } : others },
  });
}

/** @param {File} file @returns {Promise<import("../core/settings.js").OwnTable>} */
export async function readFile(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(t("tables.tooBig"));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const source = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { table } = await connection.ask({ type: "read_table", source });
  return { source: file.name, table };
}

/** @param {Loose} rollTable @returns {Promise<import("../core/settings.js").OwnTable>} */
export async function readRollTable(rollTable) {
  const source = rollTable.results.map(
    (/** @type {Loose} */ { range: [low, high], name, description }) => {
      const words = plainText(description ?? "");
      return { low, high, text: !name || words.includes(name) ? words : `${name} ${words}`.trim() };
    },
  );
  const { table } = await connection.ask({ type: "read_table", source });
  return { source: rollTable.name, rollTable: rollTable.id, table };
}

/** @param {string} html */
function plainText(html) {
  const spaced = html.replace(/<(br|\/p|\/li|\/div)\b/gi, " $&");
  return String(new DOMParser().parseFromString(spaced, "text/html").body.textContent)
    .replace(/\s+/g, " ")
    .trim();
}

/** Follow the GM's edits of a RollTable that is in use. */
export async function rereadRollTables() {
  const inUse = Object.entries(read("rules").tables).flatMap(([ruleset, tables]) =>
    Object.entries(tables).map(([name, own]) => ({ ruleset, name, own })),
  );
  for (const { ruleset, name, own } of inUse) {
    const rollTable = own.rollTable && game.tables.get(own.rollTable);
    if (!rollTable || !connection.leader) continue;
    try {
      const fresh = await readRollTable(rollTable);
      if (JSON.stringify(fresh) !== JSON.stringify(own)) await keepTable(ruleset, name, fresh);
    } catch (error) {
      if (error instanceof LinkClosed) return;
      const level = error instanceof DaemonError ? "warn" : "error";
      notify(level, t("tables.refused", { source: rollTable.name, cause: causeOf(error) }));
    }
  }
}

/** @param {string} ruleset @param {string} name */
const starter = (ruleset, name) => connection.ask({ type: "starter_table", ruleset, name });

/** @param {string} ruleset @param {string} name */
export async function downloadStarter(ruleset, name) {
  foundry.utils.saveDataToFile((await starter(ruleset, name)).csv, "text/csv", `${name}.csv`);
}

/** @param {string} ruleset @param {string} name */
export async function createStarter(ruleset, name) {
  /** @type {{ results: { low: number, high: number, text: string }[] }} */
  const { results } = await starter(ruleset, name);
  return /** @type {Loose} */ (RollTable).create({
    name: t("tables.newName", { name: t(`${ruleset}.table.${name}`) }),
    formula: `1d${results.at(-1)?.low}`,
    results: results.map(({ low, high, text }) => ({
      type: "text",
      range: [low, high],
      description: `<p>${foundry.utils.escapeHTML(text)}</p>`,
    })),
  });
}
