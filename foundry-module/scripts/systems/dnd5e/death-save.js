// The sheet's Death Save button. The system sets the roll up in its own way, with its keys, its
// dialog and other modules, and is stopped just short of the dice. The rules then roll them.
import { ACTOR, numberAt } from "../../sheets/adapter.js";
import { on } from "../../sheets/hooks.js";
import { wrap } from "../../sheets/wrap.js";
import { beyond, sumOf } from "./formula.js";
import { takesOneD4 } from "./rolls.js";

/** @import { Covers, SheetButtons } from "../../sheets/adapter.js" */

// The last of the hooks before the dice.
const CONFIGURED = "dnd5e.postRollConfiguration";

/** @param {Covers} covers @param {SheetButtons} buttons */
export function watchDeathSaves(covers, buttons) {
  wrap(`${ACTOR}.rollDeathSave`, async (actor, wrapped, ...args) => {
    if (!covers(actor)) return wrapped(...args);
    await buttons.deathSave(actor, async (counted) => {
      // A healing may be waiting behind the save, and the system would then call it needless.
      if (numberAt(actor, "system.attributes.hp.value") || takesOneD4()) return {};
      const roll = await configured(actor, () => wrapped(...args));
      return roll ? additions(roll, counted) : null;
    });
    return null;
  });
}

/** @param {Figure} actor @param {() => Promise<unknown>} rollIt @returns {Promise<Loose>} Nothing, if it was called off. */
async function configured(actor, rollIt) {
  let roll;
  const listener = on(CONFIGURED, (rolls, { subject, hookNames }) => {
    if (subject?.uuid !== actor.uuid || !hookNames.includes("deathSave")) return true;
    [roll] = rolls;
    return false;
  });
  try {
    await rollIt();
  } finally {
    /** @type {Loose} */ (Hooks).off(CONFIGURED, listener);
  }
  return roll;
}

/** What the system's roll has on top of what the rules count already. @param {Loose} roll @param {Loose} counted */
function additions({ formula, options }, counted) {
  const [, ...added] = formula.split(" ");
  return {
    edge: Math.sign((options.advantageMode ?? 0) - (counted.save_edge ?? 0)),
    bonus: beyond(sumOf([`0 ${added.join(" ")}`]), sumOf([counted.save_bonus, counted.save_dice])),
  };
}
