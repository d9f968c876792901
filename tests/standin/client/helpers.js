/** The global `standin`: what a person does by hand, for tests to do in one call. */

import { scriptedFaces } from "./dice.js";
import { alerts } from "./ui/chat.js";
import { addEncounter } from "./ui/combat.js";
import { openHUD } from "./ui/hud.js";
import { raised } from "./ui/panels.js";
import { editBar } from "./ui/party.js";
import { setTheme, showSidebar } from "./ui/sidebar.js";

const token = (name) => canvas.scene.tokens.getName(name);
const actor = (name) => game.actors.getName(name) ?? token(name)?.actor;

/** Whether a person could point at it. Unlike a test driver, they can't scroll hidden overflow. */
function reachable(target) {
  const boxes = [];
  for (let box = target.parentElement; box; box = box.parentElement) boxes.push(box);
  const scrolls = (box) => /auto|scroll/.test(getComputedStyle(box).overflowY);
  for (const box of boxes.filter((each) => !scrolls(each))) box.scrollTo(0, 0);
  const middle = (each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  for (const box of boxes.filter(scrolls)) box.scrollTop += middle(target)[1] - middle(box)[1];
  return target.contains(document.elementFromPoint(...middle(target)));
}

export const helpers = (system) => ({
  actor,
  token,
  alerts,
  notifications: raised,
  reachable,
  sidebar: showSidebar,
  theme: setTheme,
  faces: (...faces) => scriptedFaces.push(...faces),
  select: (name) => token(name).object.control(),
  hud: (name) => void openHUD(token(name)),
  /** Centres a token on a space. `more` is for `elevation`, or v14's `level`. */
  move: (name, [j, i], more) =>
    token(name).update({ ...token(name)._positionAt({ i, j }), ...more }),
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
