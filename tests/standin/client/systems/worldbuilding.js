/** Simple Worldbuilding: no schema, no damage button and no automation. */

class SimpleActor extends Actor {
  prepareDerivedData() {
    this.system.attributes ??= {};
    this.system.groups ??= {};
    const loose = Object.values(this.system.attributes);
    const all = loose.flatMap((entry) => (entry.dtype ? entry : Object.values(entry)));
    for (const resource of all.filter((entry) => entry?.dtype === "Resource")) {
      resource.value = Math.clamp(resource.value, resource.min ?? 0, resource.max ?? 0);
    }
  }
}

export default {
  title: "Simple Worldbuilding",
  primaryTokenAttribute: "health",
  sheet: [
    { label: "Health", path: "system.health.value" },
    { label: "Max", path: "system.health.max" },
  ],
  init() {
    CONFIG.Actor.documentClass = SimpleActor;
  },
};
