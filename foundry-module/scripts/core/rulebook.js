// What the module knows of the world's rules. It never learns a ruleset's name.
import { fixedId } from "./ids.js";
import { fromNewerVersion, read } from "./settings.js";

export const rulesetId = () => (fromNewerVersion() ? null : read("rules").ruleset);

/** @param {string | null} [id] */
export const rulebook = (id = rulesetId()) =>
  read("rulebooks").books.find((book) => book.id === id);

/** @param {string | undefined} name */
export const actionCalled = (name) => rulebook()?.actions.find((action) => action.name === name);

export const keptSecret = () => read("rules").secrecy === "gm";

const options = () => read("rules").options[rulesetId() ?? ""] ?? {};

/** A state with another stamp was drawn up under other options. */
export const stamp = () => fixedId(JSON.stringify([rulesetId(), options()]));

export function rulesMessage() {
  const { tables, rolls } = read("rules");
  const own = Object.entries(tables[rulesetId() ?? ""] ?? {});
  return {
    type: "rules",
    ruleset: rulesetId(),
    stamp: stamp(),
    options: options(),
    tables: Object.fromEntries(own.map(([name, { table }]) => [name, table])),
    rolls,
  };
}
