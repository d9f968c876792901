// What a world keeps of its options and tables when a rule file is uploaded, or options are reset.
import { t } from "../core/i18n.js";
import { rulesetInfo, rulesetId } from "../core/ruleset.js";
import { read, write } from "../core/settings.js";
import { connection } from "../link/connection.js";

const MOST_RESETS = 10;

/** A download of a shipped ruleset is given an id such as my_house_2. @param {string} id */
const originOf = (id) => id.replace(/^my_|_\d+$/g, "");

/** The ruleset that an uploaded file is a new version of, as far as can be told. @param {string} id */
function predecessorOf(id) {
  if (Object.hasOwn(read("rules").files, id)) return id;
  const [inUse, origin] = [rulesetId(), originOf(id)];
  return inUse && (originOf(inUse) === origin || !rulesetInfo(origin)) ? inUse : origin;
}

/** A download has the options as its defaults, so those are what the GM goes on to edit. @param {string} id @param {Wire.Values} options */
export async function noteDownload(id, options) {
  const { downloaded } = read("replaced");
  if (JSON.stringify(downloaded[id] ?? {}) !== JSON.stringify(options))
    await write("replaced", { downloaded: { ...downloaded, [id]: options } });
}

/**
 * The options and tables for a file that is being uploaded, and what the GM must be told of them.
 * @param {Wire.RulesetInfo} book @param {Record<string, string>} files Its text, by its id.
 */
export async function carriedTo(book, files) {
  const from = predecessorOf(book.id);
  const { options, notes } = await optionsFor(book, from, files);
  return { from, options, notes, tables: tablesFor(book, from) };
}

/** @param {Wire.RulesetInfo} book @param {string} from */
function tablesFor({ id, tables: names }, from) {
  const old = read("rules").tables[from] ?? {};
  const kept = Object.entries(old).filter(([name]) => from === id || names.includes(name));
  const known = rulesetInfo(from)?.tables ?? [];
  const gone = known.filter((name) => !names.includes(name));
  const added = names.filter((name) => !known.includes(name));
  const renamed = gone.length === 1 && added.length === 1 && old[gone[0]];
  return Object.fromEntries(renamed ? [...kept, [added[0], renamed]] : kept);
}

/** What was set in the form stands, unless the file has changed it since. @param {Wire.RulesetInfo} book @param {string} from @param {Record<string, string>} files */
async function optionsFor({ id, words = {}, options_schema: { properties = {} } }, from, files) {
  const before = rulesetInfo(from)?.options_schema.properties ?? properties;
  const downloaded = read("replaced").downloaded[from] ?? {};
  const set = Object.entries(read("rules").options[from] ?? {}).filter(
    ([name, value]) => Object.hasOwn(properties, name) && !alike(value, properties[name].default),
  );
  const unchanged = set.filter(([name]) =>
    alike(downloaded[name] ?? before[name]?.default, properties[name].default),
  );
  const options = await fitting(id, Object.fromEntries(unchanged), files);
  const notes = set
    .filter(([name]) => !Object.hasOwn(options, name))
    .map(([name, value]) => {
      const inWords = (/** @type {unknown} */ each) =>
        typeof each === "boolean" || each === ""
          ? t(`rules.file.value.${each === "" ? "empty" : each}`)
          : (words[`option.${name}.${each}`] ?? String(each));
      return t("rules.file.overruled", {
        option: words[`option.${name}.name`] ?? name,
        now: inWords(properties[name].default),
        was: inWords(value),
      });
    });
  return { options, notes };
}

/** A formula's 3 may be written as a number or as text. @param {unknown} one @param {unknown} other */
const alike = (one, other) => String(one) === String(other);

/** @param {string} ruleset @param {Wire.Values} options @param {Record<string, string>} files @returns {Promise<Wire.Values>} */
async function fitting(ruleset, options, files) {
  const all = Object.entries(options);
  if (!all.length) return options;
  const { faults } = await connection.ask({ type: "try_rules", ruleset, options, files });
  if (!Object.keys(faults).length) return options;
  const rest = all.filter(([name]) => !Object.hasOwn(faults, name));
  // An option at its default can be at fault too, by needing one that was emptied.
  return fitting(ruleset, Object.fromEntries(rest.length < all.length ? rest : []), files);
}

/** The options that the last reset took away. @param {string} id */
export const lastReset = (id) => read("replaced").options.find(({ ruleset }) => ruleset === id);

/** @param {string} id @param {Wire.Values} values */
const setOptions = (id, values) =>
  write("rules", { options: { ...read("rules").options, [id]: values } });

/** @param {string} ruleset */
export async function resetOptions(ruleset) {
  const values = read("rules").options[ruleset] ?? {};
  if (!Object.keys(values).length) return;
  const options = [{ ruleset, values }, ...read("replaced").options].slice(0, MOST_RESETS);
  await write("replaced", { options });
  await setOptions(ruleset, {});
}

/** Any that were set since go to the back, so pressing again brings each set round. @param {string} ruleset */
export async function restoreOptions(ruleset) {
  const [last, values] = [lastReset(ruleset), read("rules").options[ruleset] ?? {}];
  if (!last) return;
  const since = Object.keys(values).length ? [{ ruleset, values }] : [];
  const options = [...read("replaced").options.filter((each) => each !== last), ...since];
  await setOptions(ruleset, last.values);
  await write("replaced", { options });
}
