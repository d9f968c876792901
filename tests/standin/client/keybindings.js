/** `game.keybindings`. A binding that handles a key takes it from the page. */

import { strict } from "./strict.js";

const MODIFIERS = { Alt: "altKey", Control: "ctrlKey", Shift: "shiftKey" };
const core = (key, reservedModifiers) => ({
  bindings: [{ key, modifiers: [] }],
  reservedModifiers,
  onDown: () => true,
});

const actions = new Map([
  ["core.cycleView", core("Tab", ["Shift"])],
  ["core.pause", core("Space")],
]);
let started = false;

export const keybindings = strict("game.keybindings", {
  register(namespace, action, { editable = [], uneditable = [], ...data }) {
    if (started) throw new Error("A keybinding can't be registered after the init hook");
    const bindings = [...uneditable, ...editable].map((each) => ({ modifiers: [], ...each }));
    actions.set(`${namespace}.${action}`, { ...data, bindings });
  },
  get(namespace, action) {
    const found = started && actions.get(`${namespace}.${action}`);
    if (!found) throw new Error(`"${namespace}.${action}" is not a registered keybinding`);
    return found.bindings;
  },
});

function hasFocus() {
  const focused = document.activeElement;
  const claim = focused?.dataset.keyboardFocus;
  if (claim !== undefined) return claim !== "false";
  return focused?.isContentEditable || focused?.matches("input, select, textarea, form button");
}

function press(event) {
  if (hasFocus()) return;
  const held = Object.keys(MODIFIERS).filter((name) => event[MODIFIERS[name]]);
  for (const { bindings, reservedModifiers = [], restricted, onDown } of actions.values()) {
    const fits = ({ key, modifiers }) =>
      key === event.code &&
      modifiers.every((name) => held.includes(name)) &&
      held.every((name) => [...modifiers, ...reservedModifiers].includes(name));
    if (!bindings.some(fits) || (restricted && !game.user.isGM)) continue;
    if (onDown?.({ event, key: event.code, modifiers: held })) return event.preventDefault();
  }
}

export function startKeybindings() {
  started = true;
  addEventListener("keydown", press);
}
