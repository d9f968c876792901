/** `CONFIG.statusEffects`: an array in v13, and in v14 an array that is also keyed by id. */

import { v14 } from "./strict.js";

const CORE = `dead unconscious sleep stun prone restrain paralysis fly blind deaf silence fear
  burning frozen shock corrode bleeding disease poison curse regen degen hover burrow upgrade
  downgrade invisible target eye bless fireShield coldShield magicShield holyShield`.split(/\s+/);
const ICONS = { dead: "skull", stun: "daze", prone: "falling", bleeding: "blood" };

export const status = (id) => ({
  id,
  name: id[0].toUpperCase() + id.slice(1),
  img: `icons/svg/${ICONS[id] ?? id}.svg`,
});

function keyed(list) {
  const isId = (key) => typeof key === "string" && !(key in list) && isNaN(key);
  const indexOf = (key) => list.findIndex(({ id }) => id === key);
  return new Proxy(list, {
    has: (_, key) => key in list || indexOf(key) >= 0,
    get(_, key) {
      if (key === "splice") console.error("splice corrupts CONFIG.statusEffects in v14");
      return isId(key) ? list[indexOf(key)] : list[key];
    },
    set(_, key, value) {
      if (!isId(key)) return Reflect.set(list, key, value);
      return Reflect.set(list, indexOf(key) < 0 ? list.length : indexOf(key), value);
    },
    deleteProperty(_, key) {
      if (indexOf(key) >= 0) list.splice(indexOf(key), 1);
      return true;
    },
  });
}

export const statusList = (entries = CORE.map(status)) => (v14 ? keyed([...entries]) : entries);
