import { destroyPlaceable, drawScene, placeableOf } from "../canvas.js";
import { merge } from "../changes.js";
import { Grid, GRID_TYPES } from "../grid.js";
import { onlyV14, v14 } from "../strict.js";
import { classOf, Document, LEVELS } from "./document.js";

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
    drawScene(this);
    return this;
  }

  _onUpdate(changed) {
    if (changed.active || ("grid" in changed && this === canvas.scene)) this.view();
  }
}

/** The base actor seen through a delta. Items and effects are overridden whole, by id. */
function overlay(base, { items = [], effects = [], ...delta }) {
  const combine = (inherited, own) => {
    const found = new Map([...inherited, ...own].map((each) => [each._id, each]));
    return [...found.values()].filter((each) => !each._tombstone);
  };
  const lists = { items: combine(base.items, items), effects: combine(base.effects, effects) };
  return merge(base, { ...delta, ...lists });
}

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
    ...onlyV14({ level: "defaultLevel0000", depth: 1 }),
  };
  static absent = v14 ? [] : ["level", "depth"];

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

  get object() {
    return placeableOf(this);
  }

  _onCreate() {
    this.object?.draw();
  }

  _onUpdate(changed) {
    this.object?.["texture" in changed ? "draw" : "refresh"]();
  }

  _onDelete() {
    destroyPlaceable(this);
  }

  getSize() {
    return this.parent.grid._sizeOf(this);
  }

  getCenterPoint() {
    const { width, height } = this.getSize();
    return { x: this.x + width / 2, y: this.y + height / 2, elevation: this.elevation };
  }

  _positionAt(space) {
    const { width, height } = this.getSize();
    const { x, y } = this.parent.grid.getCenterPoint(space);
    return { x: Math.round(x - width / 2), y: Math.round(y - height / 2) };
  }

  getOccupiedGridSpaceOffsets() {
    const { grid } = this.parent;
    if (grid.isGridless) return [];
    const span = (start, length) => Array.from({ length: Math.ceil(length) }, (_, n) => start + n);
    const [top, left] = [this.y, this.x].map((start) => Math.round(start / grid.size));
    const centre = this.getCenterPoint();
    const squares = () =>
      span(top, this.height).flatMap((i) => span(left, this.width).map((j) => ({ i, j })));
    const hexes = () =>
      this.width > 1
        ? grid._spacesNear(centre, (this.width * grid.size) / 2)
        : [grid.getOffset(centre)];
    const flat = grid.isSquare ? squares() : hexes();
    if (!v14) return flat;
    const layers = span(Math.floor(this.elevation / grid.distance), this.depth || 1);
    return layers.flatMap((k) => flat.map((space) => ({ ...space, k })));
  }
}
