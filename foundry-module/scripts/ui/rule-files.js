// Choosing the world's ruleset, and the rule files that the world keeps.
import { everyFigure } from "../actors/coverage.js";
import { stateOf } from "../actors/state.js";
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { rulesetInfo, rulesetId } from "../core/ruleset.js";
import { read, write } from "../core/settings.js";
import { connection } from "../link/connection.js";
import { confirmed } from "../forms/dialog.js";
import { namesOf } from "../forms/names.js";
import { base64Of } from "../forms/upload.js";
import { carriedTo, noteDownload } from "./rule-carry.js";
import { wordsOr } from "./rule-fields.js";
import { adapter } from "../sheets/current.js";

// Far above the engine's own limit, which it explains itself, and within one message.
const MAX_FILE_BYTES = 256 * 1024;

/** @param {string} id */
export const rulesetName = (id) => wordsOr(`${id}.name`, id);

/** Ask first if someone is in danger. @param {string | null} ruleset */
async function maySwitchTo(ruleset) {
  const figures = everyFigure().filter((actor) => stateOf(actor)?.view.in_danger);
  const warning = t(ruleset ? "rules.switchWarning" : "rules.offWarning", {
    names: namesOf(figures),
  });
  return !figures.length || confirmed(t("rules.switchTitle"), warning);
}

/** @param {string | null} ruleset @returns {Promise<boolean>} False if the GM thought better of it. */
export async function switchRuleset(ruleset) {
  if (!(await maySwitchTo(ruleset))) return false;
  const options = { ...adapter().ruleOptions, ...read("rules").options };
  await write("rules", { chosen: true, ruleset, options });
  return true;
}

/** Store a rule file and play by it. One with the same id is replaced. @param {File} file */
export async function uploadRules(file) {
  const { ruleset: book, source } = await checked(file).catch((error) => {
    throw new Error(t("rules.file.refused", { file: file.name, cause: causeOf(error) }));
  });
  const [{ id }, name] = [book, book.words.name ?? book.id];
  const inUse = id === rulesetId();
  const replaces = !inUse && Object.hasOwn(read("rules").files, id);
  const warning = t("rules.file.replaceWarning", { name: rulesetName(id), file: file.name });
  if (replaces && !(await confirmed(t("rules.file.replaceTitle"), warning))) return;
  const plays = inUse || (await maySwitchTo(id));
  const carried = await carriedTo(book, { [id]: source });
  const { files, options, tables } = read("rules");
  await write("rules", {
    files: { ...files, [id]: source },
    options: { ...options, [id]: carried.options },
    tables: { ...tables, [id]: carried.tables },
    ...(plays && { chosen: true, ruleset: id }),
  });
  if (carried.notes.length) notify("warn", carried.notes.join(" "), true);
  await noteDownload(carried.from, {});
  notify("info", t(plays ? "rules.file.inUse" : "rules.file.kept", { name }));
}

/** @param {File} file @returns {Promise<Wire.RuleFileChecked>} */
async function checked(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(t("rules.file.tooBig"));
  const { files } = read("rules");
  return connection.ask({ type: "check_rule_file", file: await base64Of(file), files });
}

/** With its options as they are filled in. @param {string} ruleset */
export async function downloadRules(ruleset) {
  const { options, files } = read("rules");
  // A file that the engine can no longer read is still the GM's to take and mend.
  const { name, source } = rulesetInfo(ruleset)
    ? await connection.ask({ type: "export_rule_file", ruleset, options: options[ruleset], files })
    : { name: `${ruleset}.toml`, source: files[ruleset] };
  foundry.utils.saveDataToFile(source, "application/toml", name);
  if (rulesetInfo(ruleset)) await noteDownload(ruleset, options[ruleset] ?? {});
}

/** @param {string} id */
export async function removeRules(id) {
  const inUse = id === rulesetId();
  const warning = t(inUse ? "rules.file.removeInUse" : "rules.file.removeWarning", {
    name: rulesetName(id),
  });
  if (!(await confirmed(t("rules.file.removeTitle"), warning))) return;
  if (inUse && !(await maySwitchTo(null))) return;
  const { files, options, tables } = read("rules");
  /** @template T @param {Record<string, T>} byId */
  const others = ({ [id]: _removed, ...rest }) => rest;
  await write("rules", {
    files: others(files),
    options: others(options),
    tables: others(tables),
    ...(inUse && { ruleset: null }),
  });
}
