// The tables that a world keeps: those in use, and those that they replaced.
import { t } from "../core/i18n.js";
import { read, write } from "../core/settings.js";

// With the options and the rule files, they must fit one message to the daemon.
export const MAX_KB = 600;
// Every client loads the replaced tables, so the oldest are forgotten in the end.
const MOST_REPLACED = 12;
const MAX_REPLACED_KB = 1500;

/**
 * `table` is the engine's last good reading. With `rollTable` it follows that RollTable of the
 * world, and `edits` are the effects that the GM gave its rows.
 * With `gifts` false, its links are only words.
 * @typedef {import("../core/settings.js").OwnTable} OwnTable
 * @typedef {{ ruleset: string, own: OwnTable }} Replaced
 */

/** @param {string} ruleset @returns {Record<string, OwnTable>} */
export const inUse = (ruleset) => read("rules").tables[ruleset] ?? {};

/** The newest first. @returns {Replaced[]} */
export const replaced = () => read("replaced").tables;

/** @param {unknown} data */
const kilobytes = (data) => new Blob([JSON.stringify(data)]).size / 1024;

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {Record<string, Record<string, OwnTable>>} tables */
export const everyTable = (tables = read("rules").tables) =>
  Object.values(tables).flatMap((own) => Object.values(own));

/** @param {OwnTable[]} tables */
export const sizeOf = (tables) => Math.ceil(kilobytes(tables.map(({ table }) => table)));

let saving = Promise.resolve();

/**
 * Put a table to use, or with null go back to Bleedout's own.
 * @param {string} ruleset @param {string[]} names @param {OwnTable | null} own
 * @param {OwnTable} [following] The table whose RollTable was edited. It isn't kept as replaced.
 */
export function useTable(ruleset, names, own, following) {
  // Each change is made to the setting as the last one left it.
  const change = () => save(ruleset, names, own, following);
  return (saving = saving.then(change, change));
}

/** @param {string} ruleset @param {string[]} asked @param {OwnTable | null} own @param {OwnTable} [following] */
async function save(ruleset, asked, own, following) {
  const before = inUse(ruleset);
  // The GM may have chosen another table while the edited one was being read.
  const names = asked.filter((name) => !following || same(before[name], following));
  const changed = () => {
    const others = Object.entries(inUse(ruleset)).filter(([name]) => !names.includes(name));
    const chosen = own ? names.map((name) => [name, own]) : [];
    return { ...read("rules").tables, [ruleset]: Object.fromEntries([...others, ...chosen]) };
  };
  const size = sizeOf(everyTable(changed()));
  // A world that is already over the limit must be able to get under it in steps.
  if (size > MAX_KB && size > sizeOf(everyTable()))
    throw new Error(t("tables.tooMuch", { size, limit: MAX_KB }));
  const old = names.flatMap((name) => before[name] ?? []).filter((each) => !same(each, own));
  if (old.length && !following) await keepReplaced(old.map((each) => ({ ruleset, own: each })));
  await write("rules", { tables: changed() });
}

/** @param {Replaced[]} latest */
function keepReplaced(latest) {
  const distinct = new Map([...latest, ...replaced()].map((each) => [JSON.stringify(each), each]));
  let size = 0;
  const tables = [...distinct.values()].filter(
    (each, index) => index < MOST_REPLACED && (size += kilobytes(each)) <= MAX_REPLACED_KB,
  );
  return write("replaced", { tables });
}
