/** D&D 5e's d20: the hooks on the way to a roll, the keys and dialog that shape it, and the die. */

import { Die, Roll } from "../dice.js";
import { strictInstances } from "../strict.js";
import { DialogV2 } from "../ui/dialog.js";
import { markup } from "../ui/dom.js";
import { deepClone } from "../utils.js";
import { simplifyBonus } from "./dnd5e-rolls.js";

const MODES = { advantage: 1, normal: 0, disadvantage: -1 };
const capital = (name) => name.replace(/^./, (letter) => letter.toUpperCase());
const thrown = async (number, faces) => (await new Die({ number, faces }).evaluate()).values;

export class D20Roll {
  #added;
  #die;
  #total;

  constructor({ parts = [], data = {}, options = {} }, process) {
    this.#added = parts.map((part) => Roll.replaceFormulaData(`${part}`, data, { missing: "0" }));
    const { halflingLucky, reliableTalent, target } = process;
    this.options = { halflingLucky, reliableTalent, target, ...options };
  }

  get #range() {
    const { minimum, maximum, reliableTalent } = this.options;
    return [Math.max(minimum ?? 1, reliableTalent ? 10 : 1), Math.min(maximum ?? 20, 20)];
  }

  get formula() {
    const { halflingLucky, advantageMode } = this.options;
    const [low, high] = this.#range;
    const edge = { 1: "adv", "-1": "dis" }[advantageMode];
    const marks = [
      halflingLucky && "r1=1",
      edge,
      low > 1 && `min${low}`,
      high < 20 && `max${high}`,
    ];
    return [`1d20${marks.filter(Boolean).join("")}`, ...this.#added].join(" + ");
  }

  get total() {
    return this.#total;
  }

  get isCritical() {
    return this.#die === 20;
  }

  get isFumble() {
    return this.#die === 1;
  }

  async evaluate() {
    const { halflingLucky, advantageMode } = this.options;
    const faces = await thrown(advantageMode ? 2 : 1, 20);
    if (halflingLucky && faces.includes(1)) [faces[faces.indexOf(1)]] = await thrown(1, 20);
    this.#die = Math.clamp(Math[advantageMode < 0 ? "min" : "max"](...faces), ...this.#range);
    let added = this.#added.join(" + ");
    for (const [text, number, sides] of added.matchAll(/(\d*)d(\d+)/g))
      added = added.replace(text, `(${(await thrown(+number || 1, +sides)).join("+")})`);
    this.#total = this.#die + simplifyBonus(added);
    return this;
  }

  toJSON() {
    const terms = [{ total: this.total, formula: this.formula }];
    return { terms, options: {}, evaluated: this.total !== undefined };
  }

  /** Any hook before the dice may call the roll off. */
  static async build(config, dialog, message) {
    const names = (config.hookNames = [...config.hookNames, ""]).map(capital);
    const before = names.flatMap((name) => [`dnd5e.preRoll${name}`, `dnd5e.preRoll${name}V2`]);
    if (!before.every((hook) => Hooks.call(hook, config, dialog, message))) return [];
    readKeys(config, dialog);
    const make = (roll, ...form) => {
      dialog.options?.buildConfig?.(config, roll, null, 0);
      for (const name of names)
        Hooks.callAll(`dnd5e.postBuild${name}RollConfig`, config, roll, 0, ...form);
      return new this(roll, config);
    };
    const rolls = dialog.configure ? await ask(config, names, make) : [make(config.rolls[0])];
    const after = names.map((name) => `dnd5e.post${name}RollConfiguration`);
    if (!after.every((hook) => Hooks.call(hook, rolls, config, dialog, message))) return [];
    if (config.evaluate === false || !rolls.length) return rolls;
    for (const roll of rolls) await roll.evaluate();
    if (message.create !== false)
      await ChatMessage.create({ ...message.data, content: `${rolls[0].total}`, rolls });
    return rolls;
  }
}
strictInstances(D20Roll);

/** Shift, Alt and Control each skip the dialog. With Shift, the other two overrule the sheet. */
function readKeys(config, dialog) {
  const { shiftKey, altKey, ctrlKey } = config.event ?? {};
  dialog.configure ??= !(shiftKey || altKey || ctrlKey);
  for (const { options } of config.rolls) {
    const up = Boolean(altKey || options.advantage || config.advantage);
    const down = Boolean(ctrlKey || options.disadvantage || config.disadvantage);
    options.advantageMode = shiftKey && altKey ? 1 : shiftKey && ctrlKey ? -1 : up - down;
  }
}

/** The button that is pressed is the whole of the roll's advantage. Closing it gives no rolls. */
async function ask(config, names, make) {
  const built = (app, situational) => {
    const roll = deepClone({ parts: [], data: {}, ...config.rolls[0] });
    for (const name of names) Hooks.callAll(`dnd5e.build${name}RollConfig`, app, roll, null, 0);
    if (situational) {
      roll.parts.push("@situational");
      roll.data.situational = situational;
    }
    return make(roll, { app });
  };
  const buttons = Object.entries(MODES).map(([action, advantageMode]) => ({
    action,
    label: capital(action),
    default: advantageMode === config.rolls[0].options.advantageMode,
    callback(_event, button, app) {
      const roll = built(app, button.form.elements["roll.0.situational"].value);
      roll.options.advantageMode = advantageMode;
      return [roll];
    },
  }));
  const content = markup`<p class="formula">${built({}).formula}</p>
    <input type="text" name="roll.0.situational" placeholder="Situational bonus">`.text;
  const frame = { classes: ["roll-configuration"], window: { title: config.subject.name } };
  return (await DialogV2.wait({ ...frame, content, buttons })) ?? [];
}
