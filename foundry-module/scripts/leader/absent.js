// Whom Bleedout rolls for, in a world where owners roll only while they are online.
import { figureOf, hasPlayerHere } from "../actors/presence.js";
import { stateOf } from "../actors/state.js";
import { actionCalled } from "../core/ruleset.js";
import { read } from "../core/settings.js";

/** @import { Person } from "../actors/presence.js" */

/** @type {Person[]} */
const PEOPLE = ["owner", "helper", "gm"];

/** @param {import("./next-event.js").Job} job @returns {Person[]} */
export function absentFrom({ actor, helper, event }) {
  if (read("rules").rolls !== "online") return [];
  const { kind, action, values } = /** @type {Loose} */ (event);
  const open = stateOf(actor)?.question?.question;
  // A roll that has been asked for stays so: its player may only be reloading.
  const asked = ["refresh", "lapse"].includes(kind) && open?.blanks[0]?.kind === "dice" && open.to;
  const hasRealDice = values?.rollNow === false && actionCalled(action)?.by;
  return PEOPLE.filter((person) => {
    const figure = figureOf(person, actor, helper);
    return person !== asked && person !== hasRealDice && !(figure && hasPlayerHere(figure));
  });
}
