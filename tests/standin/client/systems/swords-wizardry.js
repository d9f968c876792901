/** Swords & Wizardry 3.2.1, from `module/helpers/rpc.mjs`. No schema and no automation. */

import { healthAt } from "./common.js";

export default {
  title: "Swords & Wizardry",
  ...healthAt("hp"),
  init() {},
  /** Whoever presses the button, the GM's tab makes this update. */
  applyDamage: (actor, amount) =>
    actor.update({ system: { hp: { value: actor.system.hp.value - Number(amount) } } }),
};
