import { Document, LEVELS } from "./document.js";

export class Combatant extends Document {
  static documentName = "Combatant";
  static fields = {
    actorId: null,
    tokenId: null,
    sceneId: null,
    initiative: null,
    hidden: false,
    defeated: false,
  };

  get combat() {
    return this.parent;
  }

  get token() {
    return game.scenes.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }

  get actor() {
    return this.token?.actor ?? game.actors.get(this.actorId) ?? null;
  }

  get name() {
    return this.token?.name ?? this.actor?.name ?? "Unknown";
  }

  get img() {
    return this.token?.texture.src ?? this.actor?.img ?? "icons/svg/mystery-man.svg";
  }

  get isDefeated() {
    return this.defeated || Boolean(this.actor?.statuses.has(CONFIG.specialStatusEffects.DEFEATED));
  }

  getUserLevel(user) {
    return this.actor?.getUserLevel(user) ?? LEVELS.NONE;
  }
}

const rank = (combatant) => combatant.initiative ?? -Number.MAX_VALUE;

export class Combat extends Document {
  static documentName = "Combat";
  static embedded = { Combatant: "combatants" };
  static fields = { scene: null, active: false, round: 0, turn: null };

  prepareDerivedData() {
    this.turns = this.combatants.contents.sort(
      (a, b) => rank(b) - rank(a) || (a.id < b.id ? -1 : 1),
    );
    const { round, turn, combatant } = this;
    const now = { round, turn, combatantId: combatant?.id ?? null };
    now.tokenId = combatant?.tokenId ?? null;
    this.previous = "current" in this ? this.current : now;
    this.current = now;
  }

  get scene() {
    return game.scenes.get(this._source.scene) ?? null;
  }

  get started() {
    return this.round > 0;
  }

  get combatant() {
    return this.turns[this.turn];
  }

  get settings() {
    return game.settings.get("core", "combatTrackerConfig");
  }

  getCombatantsByActor(actor) {
    if (typeof actor !== "string" && actor.isToken) {
      return this.combatants.filter((combatant) => combatant.tokenId === actor.token.id);
    }
    return this.combatants.filter((combatant) => combatant.actorId === (actor.id ?? actor));
  }

  async startCombat() {
    const changes = { round: 1, turn: 0 };
    Hooks.callAll("combatStart", this, changes);
    await this.update(changes);
    return this;
  }

  async nextTurn() {
    const turn = this._nextAfter(this.turn ?? -1);
    if (!this.started || turn === -1) return this.nextRound();
    return this._move("combatTurn", { round: this.round, turn }, 1);
  }

  async previousTurn() {
    if (!this.turn) return this.previousRound();
    return this._move("combatTurn", { round: this.round, turn: this.turn - 1 }, -1);
  }

  async nextRound() {
    const turn = this.turns.length ? Math.max(this._nextAfter(-1), 0) : null;
    return this._move("combatRound", { round: this.round + 1, turn }, 1);
  }

  async previousRound() {
    if (!this.started) return this;
    const turn = this.round > 1 && this.turns.length ? this.turns.length - 1 : null;
    return this._move("combatRound", { round: this.round - 1, turn }, -1);
  }

  /** Foundry asks first. */
  async endCombat() {
    await this.delete();
    return this;
  }

  _nextAfter(turn) {
    const acts = (combatant) => !(this.settings.skipDefeated && combatant.isDefeated);
    return this.turns.findIndex((combatant, index) => index > turn && acts(combatant));
  }

  async _move(hook, changes, direction) {
    const seconds = hook === "combatRound" ? CONFIG.time.roundTime : CONFIG.time.turnTime;
    const options = { direction, worldTime: { delta: direction * seconds } };
    Hooks.callAll(hook, this, changes, options);
    await this.update(changes, options);
    return this;
  }

  _onUpdate(changed, options) {
    if (!("round" in changed || "turn" in changed) || options.turnEvents === false) return;
    const { previous, current } = this;
    queueMicrotask(() => Hooks.callAll("combatTurnChange", this, previous, current));
  }
}
