import { merge } from "../changes.js";
import { onlyV14, strict, strictInstances, unmodelled, v14 } from "../strict.js";
import { classOf, Document, LEVELS } from "./document.js";

export const GRID_TYPES = { GRIDLESS: 0, SQUARE: 1 };
const ILLEGAL_DIAGONALS = 6;

class Grid {
  constructor(data) {
    if (data.type > GRID_TYPES.SQUARE) unmodelled("hexagonal grids");
    Object.assign(this, data);
  }

  get isGridless() {
    return this.type === GRID_TYPES.GRIDLESS;
  }

  testAdjacency(a, b) {
    if (this.isGridless) return false;
    const gaps = ["i", "j", "k"].map((axis) => Math.abs((a[axis] ?? 0) - (b[axis] ?? 0)));
    if (this.diagonals === ILLEGAL_DIAGONALS) return gaps[0] + gaps[1] + gaps[2] === 1;
    return Math.max(...gaps) === 1;
  }

  measurePath(points) {
    const measure = this.isGridless ? Math.hypot : Math.max;
    const leg = (to, index) =>
      measure(Math.abs(to.x - points[index].x), Math.abs(to.y - points[index].y)) / this.size;
    const spaces = points.slice(1).reduce((sum, to, index) => sum + leg(to, index), 0);
    return strict("a measured path", { distance: spaces * this.distance });
  }
}
strictInstances(Grid);

export class Scene extends Document {
  static documentName = "Scene";
  static embedded = { Token: "tokens" };
  static fields = {
    name: undefined,
    active: false,
    navigation: true,
    grid: { type: GRID_TYPES.SQUARE, size: 100, distance: 5, units: "ft", diagonals: 0 },
  };

  prepareBaseData() {
    this.grid = new Grid(this._source.grid);
  }

  async view() {
    canvas.tokens.releaseAll();
    Object.assign(canvas, { scene: this, ready: true });
    Hooks.callAll("canvasReady", canvas);
    return this;
  }
}

/** A token as drawn on the canvas. */
class Token {
  constructor(document) {
    this.document = document;
    this.controlled = false;
  }

  get id() {
    return this.document.id;
  }

  get name() {
    return this.document.name;
  }

  get actor() {
    return this.document.actor;
  }

  control({ releaseOthers = true } = {}) {
    if (!this.document.isOwner) return false;
    if (releaseOthers) canvas.tokens.releaseAll();
    this.controlled = true;
    Hooks.callAll("controlToken", this, true);
    return true;
  }

  release() {
    this.controlled = false;
    Hooks.callAll("controlToken", this, false);
  }
}
strictInstances(Token);

/** The base actor seen through a delta. Items and effects are overridden whole, by id. */
function overlay(base, { items = [], effects = [], ...delta }) {
  const combine = (inherited, own) => {
    const found = new Map([...inherited, ...own].map((each) => [each._id, each]));
    return [...found.values()].filter((each) => !each._tombstone);
  };
  const lists = { items: combine(base.items, items), effects: combine(base.effects, effects) };
  return merge(base, { ...delta, ...lists });
}

const placeables = new WeakMap();
const syntheticActors = new WeakMap();

export class TokenDocument extends Document {
  static documentName = "Token";
  static fields = {
    name: "",
    actorId: null,
    actorLink: false,
    delta: {},
    hidden: false,
    disposition: 0,
    texture: { src: "icons/svg/mystery-man.svg" },
    x: 0,
    y: 0,
    width: 1,
    height: 1,
    elevation: 0,
    ...onlyV14({ level: "defaultLevel0000" }),
  };
  static absent = v14 ? [] : ["level"];

  get baseActor() {
    return game.actors.get(this.actorId) ?? null;
  }

  get actor() {
    if (this.actorLink || !this.baseActor) return this.baseActor;
    if (!syntheticActors.has(this)) {
      syntheticActors.set(this, new (classOf("Actor"))(this._actorSource(), { parent: this }));
    }
    return syntheticActors.get(this);
  }

  _actorSource() {
    return overlay(this.baseActor.toObject(), this._source.delta);
  }

  _refreshActor() {
    if (this.baseActor) syntheticActors.get(this)?._load(this._actorSource());
  }

  getEmbeddedDocument(documentName, id) {
    return documentName === "Actor" && id === this.actorId ? this.actor : undefined;
  }

  getUserLevel(user) {
    return this.actor?.getUserLevel(user) ?? LEVELS.NONE;
  }

  /** Only the scene being viewed has placeables. */
  get object() {
    if (this.parent !== canvas.scene) return null;
    if (!placeables.has(this)) placeables.set(this, new Token(this));
    return placeables.get(this);
  }

  getCenterPoint() {
    const { size } = this.parent.grid;
    const { x, y, width, height, elevation } = this;
    return { x: x + (width * size) / 2, y: y + (height * size) / 2, elevation };
  }

  getOccupiedGridSpaceOffsets() {
    const { size, distance, isGridless } = this.parent.grid;
    if (isGridless) return [];
    const span = (start, length) =>
      Array.from({ length: Math.ceil(length) }, (_, step) => Math.round(start / size) + step);
    const height = onlyV14({ k: Math.floor(this.elevation / distance) });
    return span(this.y, this.height).flatMap((i) =>
      span(this.x, this.width).map((j) => ({ i, j, ...height })),
    );
  }
}

export const canvas = strict("canvas", {
  ready: false,
  scene: null,
  tokens: strict("canvas.tokens", {
    get placeables() {
      return canvas.scene?.tokens.map((token) => token.object) ?? [];
    },
    get controlled() {
      return this.placeables.filter((token) => token.controlled);
    },
    get: (id) => canvas.scene?.tokens.get(id)?.object,
    releaseAll: () => canvas.tokens.controlled.forEach((token) => token.release()),
  }),
});
