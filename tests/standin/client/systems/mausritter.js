/** Mausritter 0.3.1. No schema, no damage button and no automation. */

import { healthAt } from "./common.js";

const { primaryTokenAttribute, sheet } = healthAt("health");

export default {
  title: "Mausritter",
  primaryTokenAttribute,
  sheet: [...sheet, { label: "STR", path: "system.stats.strength.value" }],
  init() {},
};
