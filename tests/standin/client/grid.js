/** Square, hexagonal and gridless scenes. A space is {i: row, j: column}, and on v14 also `k`. */

import { strict, strictInstances, unmodelled } from "./strict.js";

export const GRID_TYPES = {
  GRIDLESS: 0,
  SQUARE: 1,
  HEXODDR: 2,
  HEXEVENR: 3,
  HEXODDQ: 4,
  HEXEVENQ: 5,
};
const ILLEGAL_DIAGONALS = 6;
// A hexagon's length from point to point, if it is 1 across its flats.
const LONG = 2 / Math.sqrt(3);

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class Grid {
  constructor(data) {
    Object.assign(this, data);
    this.isGridless = data.type === GRID_TYPES.GRIDLESS;
    this.isSquare = data.type === GRID_TYPES.SQUARE;
    this.isHexagonal = data.type >= GRID_TYPES.HEXODDR;
    this.columns = data.type >= GRID_TYPES.HEXODDQ;
    this.even = [GRID_TYPES.HEXEVENR, GRID_TYPES.HEXEVENQ].includes(data.type);
    this.sizeX = data.size * (this.columns ? LONG : 1);
    this.sizeY = data.size * (this.isHexagonal && !this.columns ? LONG : 1);
  }

  getCenterPoint({ i, j }) {
    const { size, columns } = this;
    if (!this.isHexagonal) return { x: (j + 0.5) * size, y: (i + 0.5) * size };
    const [line, place] = columns ? [j, i] : [i, j];
    const along = (place + ((line % 2 === 0) === this.even ? 0.5 : 0)) * size;
    const across = (0.75 * line + 0.5) * LONG * size;
    return columns ? { x: across, y: along } : { x: along, y: across };
  }

  getTopLeftPoint(space) {
    const { x, y } = this.getCenterPoint(space);
    return { x: x - this.sizeX / 2, y: y - this.sizeY / 2 };
  }

  getOffset(point) {
    return this._spacesNear(point, this.size)[0];
  }

  /** Those whose centres are within `radius`, the nearest first. */
  _spacesNear(point, radius) {
    const pitch = (long) => (long > this.size ? 0.75 * long : long);
    const [i, j] = [point.y / pitch(this.sizeY), point.x / pitch(this.sizeX)].map(Math.floor);
    const reach = Math.ceil((radius * LONG) / this.size) + 1;
    const steps = Array.from({ length: 2 * reach + 1 }, (_, step) => step - reach);
    const gap = (space) => apart(this.getCenterPoint(space), point);
    return steps
      .flatMap((down) => steps.map((right) => ({ i: i + down, j: j + right })))
      .filter((space) => gap(space) <= radius)
      .sort((a, b) => gap(a) - gap(b));
  }

  /** The pixels that a token of so many spaces takes. Rows of hexagons interlock. */
  _sizeOf({ width, height }) {
    const span = (count, long) => (long > this.size ? 0.75 * count + 0.25 : count) * long;
    return { width: span(width, this.sizeX), height: span(height, this.sizeY) };
  }

  testAdjacency(a, b) {
    if (this.isGridless) return false;
    const [down, right, up] = ["i", "j", "k"].map((n) => Math.abs((a[n] ?? 0) - (b[n] ?? 0)));
    const hexes = () =>
      Math.round(apart(this.getCenterPoint(a), this.getCenterPoint(b)) / this.size);
    const gaps = this.isHexagonal ? [hexes(), up] : [down, right, up];
    if (this.diagonals === ILLEGAL_DIAGONALS) return gaps.reduce((sum, gap) => sum + gap) === 1;
    return Math.max(...gaps) === 1;
  }

  measurePath(points) {
    if (this.isHexagonal) unmodelled("paths on hexagonal grids");
    const measure = this.isGridless ? Math.hypot : Math.max;
    const leg = (to, index) =>
      measure(Math.abs(to.x - points[index].x), Math.abs(to.y - points[index].y)) / this.size;
    const spaces = points.slice(1).reduce((sum, to, index) => sum + leg(to, index), 0);
    return strict("a measured path", { distance: spaces * this.distance });
  }
}
strictInstances(Grid);
