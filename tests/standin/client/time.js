/** `game.time`. World time is the world setting `core.time`, in seconds. */

import { settings } from "./settings.js";
import { strict, unmodelled } from "./strict.js";

export const time = strict("game.time", {
  worldTime: 0,
  async advance(delta, options) {
    if (typeof delta !== "number") unmodelled("time as components");
    return settings.set("core", "time", time.worldTime + delta, options);
  },
});

export function startTime() {
  settings.register("core", "time", {
    scope: "world",
    type: Number,
    default: 0,
    onChange(worldTime, options, userId) {
      const delta = worldTime - time.worldTime;
      time.worldTime = worldTime;
      Hooks.callAll("updateWorldTime", worldTime, delta, options, userId);
    },
  });
  time.worldTime = settings.get("core", "time");
}
