import { Adapter } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";

/** Mörk Borg. */
export class MorkBorg extends Adapter {
  id = "morkborg";
  read = "5.0.0: template.json, module/actor/defend.js, module/actor/rest.js";
  actorTypes = ["character", "creature", "follower"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  floor = null;
  exactZero = true;
  scorePaths = named(
    "system.abilities.*.value",
    {
      str: "strength",
      dex: "agility",
      con: "toughness",
      wis: "presence",
      cha: "presence",
    },
    "_mod",
  );
  leftBehind = { "system.carried": false };
  talentTypes = ["feat"];
}
