/** The global `standin`: what a person does by hand, for tests to do in one call. */

import { scriptedFaces } from "./dice.js";
import { addEncounter } from "./ui/combat.js";
import { openHUD } from "./ui/hud.js";
import { shown } from "./ui/panels.js";
import { editBar } from "./ui/party.js";

const token = (name) => canvas.scene.tokens.getName(name);
const actor = (name) => game.actors.getName(name) ?? token(name)?.actor;

export const helpers = (system) => ({
  actor,
  token,
  notifications: shown,
  clipboard: null,
  faces: (...faces) => scriptedFaces.push(...faces),
  select: (name) => token(name).object.control(),
  hud: (name) => void openHUD(token(name)),
  /** Types into the token bar: "-5" and "+2" are relative, "7" and "=-3" absolute. */
  bar: (name, text) => editBar(actor(name), String(text)),
  damage: (name, amount) => system.applyDamage(actor(name), String(amount)),
  /** Rolls one of the system's cards and applies it: {formula, type, critical, healing, magical}. */
  card: (name, details) => system.useCard(actor(name), details),
  /** Begins an encounter of these tokens, in this order. By default, all of them. */
  async combat(names) {
    const tokens = names?.map(token) ?? canvas.scene.tokens.contents;
    return (await addEncounter(tokens)).startCombat();
  },
});
