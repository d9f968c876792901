// What is known of each game system as plain data. `mapped.js` describes the keys.
import { sixModifiers, sixScores } from "../sheets/adapter.js";

/** @param {string} at */
const health = (at) => ({ hp: `system.${at}.value`, max: `system.${at}.max` });

/**
 * The paths of scores that a system names in its own way.
 * @param {string} pattern A path, with `*` for the name.
 * @param {Record<string, string>} names By the rules' names.
 * @param {string} [suffix] Added to the rules' names.
 */
const named = (pattern, names, suffix = "") =>
  Object.fromEntries(
    Object.entries(names).map(([ours, theirs]) => [ours + suffix, pattern.replace("*", theirs)]),
  );

/** The six scores and their modifiers, under their usual names. @param {string} group */
export const six = (group, score = "value", modifier = "mod") => ({
  ...sixScores((key) => `system.${group}.${key}.${score}`),
  ...sixModifiers((key) => `system.${group}.${key}.${modifier}`),
});

const DCC = { str: "str", dex: "agl", con: "sta", int: "int", cha: "per" };
const SPELT_OUT = { str: "strength", dex: "dexterity" };

/** @type {Record<string, import("../sheets/mapped.js").Entry>} */
export const TABLE = {
  basicfantasyrpg: {
    read: "r15: template.json, module/documents/actor.mjs",
    types: ["character", "monster"],
    ...health("hitPoints"),
    belowZero: true,
    scores: { ...six("abilities", "value", "bonus"), level: "system.level.value" },
    derivesModifiers: true,
    quantity: "system.quantity.value",
    talentTypes: ["feature"],
  },
  cairn: {
    read: "0.23: template.json, module/damage.js, module/actor/actor.js",
    types: ["character", "npc"],
    ...health("hp"),
    scores: named("system.abilities.*.value", { str: "STR", dex: "DEX", wis: "WIL" }),
    pools: { str: "system.abilities.STR.max" },
    uses: "system.uses",
  },
  dcc: {
    read: "0.70.46: module/data/actor/base-actor.mjs, module/actor.js, module/death-clock.mjs",
    types: ["Player", "NPC"],
    ...health("attributes.hp"),
    belowZero: true,
    applyDamage: true,
    scores: {
      ...named("system.abilities.*.value", { ...DCC, luck: "lck" }),
      ...named("system.abilities.*.mod", DCC, "_mod"),
      level: "system.details.level.value",
    },
    derivesModifiers: true,
    talentTypes: ["skill"],
  },
  dragonbane: {
    read: "3.2: modules/data/actors/characterData.js, modules/actor.js, modules/chat.js",
    types: ["character", "npc", "monster"],
    ...health("hitPoints"),
    schemaClamps: true,
    applyDamage: true,
    scores: named("system.attributes.*.value", {
      ...sixScores((key) => key),
      dex: "agl",
      wis: "wil",
    }),
    leftBehind: { "system.storage": true },
    talentTypes: ["ability"],
    advice: ["dragonbane"],
  },
  glog2d6: {
    read: "1.0.24: template.json, module/actor/systems/actor-attribute-system.mjs",
    types: ["character", "npc", "hireling"],
    ...health("hp"),
    scores: {
      ...six("attributes", "effectiveValue", "effectiveMod"),
      level: "system.details.level",
    },
    lowered: "value",
    talentTypes: ["feature"],
  },
  gurps: {
    read: "0.18.22: template.json, module/actor/actor.js, module/damage/applydamage.js",
    types: ["character", "enemy"],
    ...health("HP"),
    belowZero: true,
    exactZero: true,
    scores: named("system.attributes.*.value", {
      str: "ST",
      dex: "DX",
      con: "HT",
      int: "IQ",
      wis: "WILL",
    }),
    lowered: "import",
    quantity: "",
    talentTypes: ["feature", "skill"],
  },
  knave2e: {
    read: "0.4.0: module/data/character.mjs, module/documents/actor.mjs",
    types: ["character", "recruit", "monster"],
    ...health("hitPoints"),
    schemaClamps: true,
    bonuses: true,
    scores: {
      ...named("system.abilities.*.value", {
        ...SPELT_OUT,
        con: "constitution",
        int: "intelligence",
        wis: "wisdom",
        cha: "charisma",
      }),
      level: "system.level",
    },
  },
  mausritter: {
    read: "0.3.1: template.json",
    types: ["character", "hireling", "creature"],
    ...health("health"),
    belowZero: true,
    scores: {
      ...named("system.stats.*.value", { ...SPELT_OUT, wis: "will" }),
      level: "system.level.value",
    },
    pools: { str: "system.stats.strength.max" },
    quantity: "",
    ruleOptions: { cairn: { mausritter: true } },
    advice: ["mausritter"],
  },
  morkborg: {
    read: "5.0.0: template.json, module/actor/defend.js, module/actor/rest.js",
    types: ["character", "creature", "follower"],
    ...health("hp"),
    belowZero: true,
    exactZero: true,
    bonuses: true,
    scores: named("system.abilities.*.value", {
      str: "strength",
      dex: "agility",
      con: "toughness",
      wis: "presence",
      cha: "presence",
    }),
    leftBehind: { "system.carried": false },
    talentTypes: ["feat"],
  },
  ose: {
    read: "2.2.2: actor/data-model-character.js, actor/entity.js, combat/combatant.ts",
    types: ["character", "monster"],
    ...health("hp"),
    applyDamage: true,
    scores: { ...six("scores"), level: "system.details.level" },
    derivesModifiers: true,
    quantity: "system.quantity.value",
    talentTypes: ["ability"],
  },
  shadowdark: {
    read: "4.0.4: models/_ActorBaseSD.mjs, models/PlayerSD.mjs, documents/ActorSD.mjs",
    types: ["Player", "NPC"],
    ...health("attributes.hp"),
    schemaClamps: true,
    scores: { ...six("abilities"), level: "system.level.value" },
    derivesModifiers: true,
    leftBehind: { "system.stashed": true },
    talentTypes: ["Talent", "Class Ability", "NPC Feature"],
  },
  swnr: {
    read: "2.3.0: module/data/actors/actor-character.mjs, module/helpers/chat.mjs",
    types: ["character", "npc"],
    // The sheet can go to -20, but the damage button would lift it back to 0.
    ...health("health"),
    scores: { ...six("stats", "total"), level: "system.level.value" },
    lowered: "base",
    derivesModifiers: true,
    leftBehind: { "system.location": "other" },
    talentTypes: ["feature"],
  },
  "swords-wizardry": {
    read: "3.2.1: template.json, module/helpers/rpc.mjs",
    types: ["character", "npc"],
    ...health("hp"),
    belowZero: true,
    exactZero: true,
    scores: { ...sixScores((key) => `system.abilities.${key}.value`), level: "system.level.value" },
    talentTypes: ["feature"],
  },
  wwn: {
    read: "2.0.0-alpha2: module/data/actor/pc.mjs, module/documents/actor.mjs; 1.6.1: module/actor/entity.js",
    types: ["character", "pc", "monster", "npc"],
    ...health("hp"),
    applyDamage: true,
    scores: { ...six("abilities"), level: "system.details.level" },
    derivesModifiers: true,
    uses: "system.charges",
    talentTypes: ["focus", "art", "power", "ability"],
  },
};
