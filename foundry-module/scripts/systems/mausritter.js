import { Adapter } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";

/** Mausritter. */
export class Mausritter extends Adapter {
  id = "mausritter";
  read = "0.3.1: template.json";
  actorTypes = ["character", "hireling", "creature"];
  hpPath = "system.health.value";
  maxPath = "system.health.max";
  floor = null;
  scorePaths = {
    ...named("system.stats.*.value", { str: "strength", dex: "dexterity", wis: "will" }),
    level: "system.level.value",
  };
  tracks = {
    str: { kind: "field", at: "system.stats.strength.value", max: "system.stats.strength.max" },
  };
  quantityPath = "";
  ruleOptions = { cairn: { mausritter: true } };
  byHand = ["mausritter"];
}
