// A world's sheet paths as a file that GMs pass around. It is an entry of the table of systems.
import { t } from "../core/i18n.js";
import { causeOf } from "../core/notices.js";
import { boolean, mapOf, record, string } from "../core/guards.js";

/** @import { Entry } from "./mapped.js" */

const FORMAT = 1;
const text = string(200);
const SCORE_NAME = /^[a-z][a-z\d_]{0,63}$/;

/** What each key may hold, with the words for that. @type {Record<string, [(value: Loose) => boolean, string]>} */
const KEYS = {
  format: [(value) => value === FORMAT, "format"],
  system: [text, "text"],
  read: [text, "text"],
  hp: [text, "text"],
  max: [text, "text"],
  quantity: [text, "text"],
  belowZero: [boolean, "tick"],
  bonuses: [boolean, "tick"],
  scores: [
    (value) => mapOf(text)(value) && Object.keys(value).every((name) => SCORE_NAME.test(name)),
    "scores",
  ],
};
const NEEDED = ["format", "system", "hp", "max", "scores"];

/** @param {Entry} paths @param {{ id: string, version: string }} system */
export function pathsFile({ hp, max, quantity, belowZero, bonuses, scores }, { id, version }) {
  const found = Object.fromEntries(Object.entries(scores).filter(([, path]) => path));
  const entry = { hp, max, quantity, belowZero, bonuses, scores: found };
  return `${JSON.stringify({ format: FORMAT, system: id, read: version, ...entry }, null, 2)}\n`;
}

/** @param {string} source @param {string} systemId The world's. @returns {Entry} */
export function pathsIn(source, systemId) {
  const file = asObject(source);
  if (file.format > FORMAT) throw fault("newer");
  for (const key of [...NEEDED, ...Object.keys(file)]) {
    if (!Object.hasOwn(file, key)) throw fault("missing", { key });
    if (!Object.hasOwn(KEYS, key)) throw fault("unknown", { key });
    const [fits, words] = KEYS[key];
    if (!fits(file[key])) throw fault(words, { key });
  }
  const { format: _format, read: _read, system, ...paths } = file;
  if (system !== systemId) throw fault("otherSystem", { theirs: system, ours: systemId });
  return { quantity: "system.quantity", belowZero: false, bonuses: false, ...paths };
}

/** @param {string} source @returns {Loose} */
function asObject(source) {
  try {
    const value = JSON.parse(source);
    if (record({})(value)) return value;
  } catch (error) {
    throw fault("notJson", { cause: causeOf(error) });
  }
  throw fault("missing", { key: NEEDED[0] });
}

/** @param {string} key @param {Record<string, string>} [values] */
const fault = (key, values) => new Error(t(`paths.file.${key}`, values));
