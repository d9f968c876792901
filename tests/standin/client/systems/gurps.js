/** GURPS 0.18.22, from `module/actor/actor.js` and `module/damage/applydamage.js`. No schema. */

import { healthAt } from "./common.js";

class GurpsActor extends Actor {
  prepareDerivedData() {
    for (const each of Object.values(this.system.attributes)) each.value = parseInt(each.import);
  }
}

export default {
  title: "GURPS",
  ...healthAt("HP"),
  init() {
    CONFIG.Actor.documentClass = GurpsActor;
  },
  /** What its Apply Damage window does with the injury that it has worked out. */
  applyDamage: (actor, injury) =>
    actor.update({ "system.HP.value": actor.system.HP.value - Number(injury) }),
};
