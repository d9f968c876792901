/** Basic Fantasy r15, from `module/documents/actor.mjs`. No schema and no damage button. */

import { basicModifier, healthAt } from "./common.js";

class BasicActor extends Actor {
  prepareDerivedData() {
    for (const each of Object.values(this.system.abilities ?? {})) {
      each.bonus = basicModifier(each.value);
    }
  }
}

export default {
  title: "Basic Fantasy RPG",
  ...healthAt("hitPoints"),
  init() {
    CONFIG.Actor.documentClass = BasicActor;
  },
};
