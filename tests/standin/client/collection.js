/** A Map that iterates over its values, and has some of an array's methods. */
export class Collection extends Map {
  [Symbol.iterator]() {
    return this.values();
  }

  get contents() {
    return [...this.values()];
  }

  get(key, { strict = false } = {}) {
    if (strict && !this.has(key)) throw new Error(`"${key}" does not exist!`);
    return super.get(key);
  }

  getName(name) {
    return this.find((each) => each.name === name);
  }

  find(test) {
    return this.contents.find(test);
  }

  filter(test) {
    return this.contents.filter(test);
  }

  map(convert) {
    return this.contents.map(convert);
  }

  some(test) {
    return this.contents.some(test);
  }

  every(test) {
    return this.contents.every(test);
  }

  reduce(step, initial) {
    return this.contents.reduce(step, initial);
  }

  forEach(visit) {
    for (const each of this) visit(each);
  }

  toJSON() {
    return this.contents;
  }
}

export class Users extends Collection {
  /** The highest role, then the lowest id. */
  get activeGM() {
    const order = (a, b) => b.role - a.role || (a.id < b.id ? -1 : 1);
    return this.filter((user) => user.active && user.isGM).sort(order)[0] ?? null;
  }

  get players() {
    return this.filter((user) => !user.isGM);
  }
}

export class Scenes extends Collection {
  get active() {
    return this.find((scene) => scene.active);
  }

  get viewed() {
    return canvas.scene ?? undefined;
  }

  get current() {
    return this.viewed;
  }
}

export class Combats extends Collection {
  /** The id of an encounter that this client's tracker was told to show. */
  _chosen = null;

  get viewed() {
    return this.get(this._chosen) ?? this.active ?? this.contents.at(-1) ?? null;
  }

  get active() {
    return this.contents.findLast((combat) => combat.active);
  }
}

export class WorldSettings extends Collection {
  getSetting(key) {
    return this.find((setting) => setting.key === key);
  }
}
