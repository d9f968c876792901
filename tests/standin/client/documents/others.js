/** The documents that need only a few lines each. */

import { deprecated } from "../strict.js";
import { Document } from "./document.js";

export const USER_ROLES = { NONE: 0, PLAYER: 1, TRUSTED: 2, ASSISTANT: 3, GAMEMASTER: 4 };

export const online = new Set();

export class User extends Document {
  static documentName = "User";
  static fields = { name: undefined, role: USER_ROLES.PLAYER, character: null };

  get active() {
    return online.has(this.id);
  }

  get character() {
    return game.actors.get(this._source.character) ?? null;
  }

  get isGM() {
    return this.role >= USER_ROLES.ASSISTANT;
  }

  get isSelf() {
    return this.id === game.userId;
  }

  get isActiveGM() {
    return this === game.users.activeGM;
  }
}

export class Setting extends Document {
  static documentName = "Setting";
  static fields = { key: "", value: "null", user: null };

  get value() {
    return JSON.parse(this._source.value);
  }

  _onCreate(_data, options, userId) {
    game.settings._changed(this.key, options, userId);
  }

  _onUpdate(_changed, options, userId) {
    game.settings._changed(this.key, options, userId);
  }
}

export class TableResult extends Document {
  static documentName = "TableResult";
  static fields = {
    type: "text",
    name: "",
    description: "",
    img: null,
    documentUuid: null,
    range: [],
    weight: 1,
    drawn: false,
  };

  get text() {
    deprecated("TableResult#text; use name or description");
    return this.description;
  }
}

export class RollTable extends Document {
  static documentName = "RollTable";
  static embedded = { TableResult: "results" };
  static fields = {
    name: undefined,
    img: "icons/svg/d20-grey.svg",
    description: "",
    formula: "",
    replacement: true,
    displayRoll: true,
    folder: null,
    ownership: { default: 0 },
  };

  getResultsForRoll(total) {
    return this.results.filter(
      ({ drawn, range }) => !drawn && range[0] <= total && total <= range[1],
    );
  }
}
