import { Adapter } from "../sheets/adapter.js";
import { sixScores } from "../sheets/score-paths.js";

/** Swords & Wizardry. */
export class SwordsWizardry extends Adapter {
  id = "swords-wizardry";
  read = "3.2.1: template.json, module/helpers/rpc.mjs";
  actorTypes = ["character", "npc"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  floor = null;
  exactZero = true;
  scorePaths = {
    ...sixScores((key) => `system.abilities.${key}.value`),
    level: "system.level.value",
  };
  talentTypes = ["feature"];
}
