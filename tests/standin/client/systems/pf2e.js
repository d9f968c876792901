/** Pathfinder 2e, as far as its refusal of Active Effects goes. */

class DeadOnlyEffect extends ActiveEffect {
  async _preCreate() {
    return this.statuses.has("dead");
  }
}

export default {
  title: "Pathfinder Second Edition",
  primaryTokenAttribute: "attributes.hp",
  sheet: [{ label: "HP", path: "system.attributes.hp.value" }],
  init() {
    CONFIG.ActiveEffect.documentClass = DeadOnlyEffect;
  },
};
