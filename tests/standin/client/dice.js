/** Sums of plain dice and numbers. */

import { strictInstances, unmodelled } from "./strict.js";
import { getProperty } from "./utils.js";

/** Faces for the next dice that this tab rolls. When it is empty, they are random. */
export const scriptedFaces = [];

export class Die {
  constructor({ number = 1, faces = 6, results = [], options = {} } = {}) {
    Object.assign(this, { number, faces, results, options, _evaluated: results.length > 0 });
  }

  get formula() {
    return `${this.number}d${this.faces}`;
  }

  get values() {
    return this.results.filter(({ active }) => active).map(({ result }) => result);
  }

  get total() {
    return this._evaluated ? this.values.reduce((sum, value) => sum + value, 0) : undefined;
  }

  async evaluate() {
    if (this._evaluated) throw new Error("This die has already been evaluated");
    const roll = () => scriptedFaces.shift() ?? 1 + Math.floor(Math.random() * this.faces);
    this.results = Array.from({ length: this.number }, () => ({ result: roll(), active: true }));
    this._evaluated = true;
    return this;
  }
}
strictInstances(Die);

function parseTerm(text) {
  if (text === "+" || text === "-") return { operator: text, formula: text };
  if (/^\d+$/.test(text)) return { total: Number(text), formula: text };
  const [, number, faces] = text.match(/^(\d*)d(\d+)$/i) ?? unmodelled(`the dice term "${text}"`);
  return new Die({ number: Number(number || 1), faces: Number(faces) });
}

export class Roll {
  constructor(formula = "", data = {}, options = {}) {
    const parts = formula
      .replaceAll(" ", "")
      .split(/([+-])/)
      .filter(Boolean);
    Object.assign(this, { terms: parts.map(parseTerm), data, options, _evaluated: false });
  }

  static replaceFormulaData(formula, data, { missing } = {}) {
    return formula.replace(/@([\w.-]+)/g, (all, path) => getProperty(data, path) ?? missing ?? all);
  }

  static fromTerms(terms, options = {}) {
    if (terms.length !== 1 || !(terms[0] instanceof Die)) {
      unmodelled("Roll.fromTerms with anything but one Die");
    }
    return Object.assign(new this("", {}, options), { terms, _evaluated: terms[0]._evaluated });
  }

  static fromData({ terms, options, evaluated }) {
    const revived = terms.map((term) => (term.faces ? new Die(term) : term));
    return Object.assign(new this("", {}, options), { terms: revived, _evaluated: evaluated });
  }

  get dice() {
    return this.terms.filter((term) => term instanceof Die);
  }

  get formula() {
    return this.terms.map((term) => term.formula).join(" ");
  }

  get total() {
    if (!this._evaluated) return undefined;
    let [sum, sign] = [0, 1];
    for (const term of this.terms) {
      if ("operator" in term) sign = term.operator === "-" ? -1 : 1;
      else sum += sign * term.total;
    }
    return sum;
  }

  async evaluate() {
    if (this._evaluated) throw new Error("This roll has already been evaluated");
    for (const die of this.dice) await die.evaluate();
    this._evaluated = true;
    return this;
  }

  async toMessage(data = {}, options = {}) {
    if (!this._evaluated) await this.evaluate();
    return ChatMessage.create({ content: String(this.total), ...data, rolls: [this] }, options);
  }

  toJSON() {
    const { formula, terms, total, options } = this;
    return { class: "Roll", formula, terms, total, options, evaluated: this._evaluated };
  }
}
strictInstances(Roll);
