import { Adapter } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";

/** GURPS. */
export class Gurps extends Adapter {
  id = "gurps";
  read = "0.18.22: template.json, module/actor/actor.js, module/damage/applydamage.js";
  actorTypes = ["character", "enemy"];
  hpPath = "system.HP.value";
  maxPath = "system.HP.max";
  floor = null;
  exactZero = true;
  scorePaths = named("system.attributes.*.value", {
    str: "ST",
    dex: "DX",
    con: "HT",
    int: "IQ",
    wis: "WILL",
  });
  lowered = "import";
  quantityPath = "";
  talentTypes = ["feature", "skill"];
}
