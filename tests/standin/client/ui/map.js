/** A window in which tokens are dragged about the scene. It is loaded only when it is opened. */

import { drawToken, screen } from "../canvas.js";
import { GRID_TYPES } from "../grid.js";
import { v14 } from "../strict.js";
import { ApplicationV2 } from "./application.js";
import { delegate, markup } from "./dom.js";

const [COLUMNS, ROWS, SCALE] = [14, 8, 0.5];
const GRIDS = { SQUARE: "Squares", HEXODDR: "Hex rows", HEXODDQ: "Hex columns", GRIDLESS: "None" };
const LEVELS = { defaultLevel0000: "Ground", upperLevel000000: "Upstairs" };

function drawSpace(grid, space) {
  const { x, y } = grid.getCenterPoint(space);
  const sides = grid.isSquare ? 4 : 6;
  const radius = grid.size / 2 / Math.cos(Math.PI / sides);
  const corners = Array.from({ length: sides }, (_, n) => {
    const angle = ((2 * n + (grid.columns ? 0 : 1)) * Math.PI) / sides;
    return `${x + radius * Math.cos(angle)},${y + radius * Math.sin(angle)}`;
  });
  return markup`<polygon points="${corners.join(" ")}"/>`;
}

function drawGrid(grid) {
  const spaces = Array.from({ length: grid.isGridless ? 0 : (COLUMNS + 3) * (ROWS + 2) }, (_, n) =>
    drawSpace(grid, { i: Math.floor(n / (COLUMNS + 3)), j: n % (COLUMNS + 3) }),
  );
  return markup`<svg viewBox="0 0 ${COLUMNS * grid.size} ${ROWS * grid.size}">${spaces}</svg>`;
}

function drawPiece(token) {
  const { x, y, name, elevation, object } = token;
  const box = { left: x, top: y, width: object.w, height: object.h };
  const style = Object.entries(box).map(([side, pixels]) => `${side}: ${pixels * SCALE}px`);
  const notes = [
    name,
    token.level === "upperLevel000000" && "upstairs",
    elevation && `${elevation} ft`,
  ];
  return markup`<div class="piece ${object.controlled && "controlled"}" data-piece="${token.id}"
    style="${style.join("; ")}">${drawToken(token)}<span>${notes.filter(Boolean).join(", ")}</span></div>`;
}

function drawSelect(label, name, choices, value) {
  const option = ([key, text]) =>
    markup`<option value="${key}" ${key === value && "selected"}>${text}</option>`;
  return markup`<label>${label}<select name="${name}">${Object.entries(choices).map(option)}</select></label>`;
}

function drawControls(grid, token) {
  const type = Object.keys(GRIDS).find((key) => GRID_TYPES[key] === grid.type);
  return markup`<div class="flexrow">
    ${game.user.isGM && drawSelect("Grid", "grid", GRIDS, type)}
    ${token && v14 && drawSelect(`${token.name}'s level`, "level", LEVELS, token.level)}
    ${token && markup`<label>Elevation<input type="number" name="elevation" step="5" value="${token.elevation}"></label>`}
  </div>`;
}

const selected = () => canvas.tokens.controlled[0]?.document;

/** Each token keeps its row and column. */
async function changeGrid(type) {
  const { scene } = canvas;
  const spaces = scene.tokens.map((token) => [token, scene.grid.getOffset(token.getCenterPoint())]);
  await scene.update({ "grid.type": type });
  const moves = spaces.map(([token, space]) => ({ _id: token.id, ...token._positionAt(space) }));
  await scene.updateEmbeddedDocuments("Token", moves);
}

function edit({ name, value }) {
  if (name === "grid") return changeGrid(GRID_TYPES[value]);
  return selected().update({ [name]: name === "level" ? value : Number(value) });
}

class MapWindow extends ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "map",
    window: {
      title: "Map: drag a token, or click it to set its height",
      contentClasses: ["scrollable"],
    },
  };

  #dragged = null;

  async _renderHTML() {
    const { grid, tokens } = canvas.scene;
    const pieces = tokens.filter((token) => game.user.isGM || !token.hidden).map(drawPiece);
    return markup`<div class="board" style="width: ${COLUMNS * grid.size * SCALE}px">
      ${drawGrid(grid)}${pieces}</div>${drawControls(grid, selected())}`;
  }

  _replaceHTML(html, content) {
    content.innerHTML = html.text;
  }

  async _onFirstRender() {
    delegate(this.element, "change", "[name]", edit);
    delegate(this.element, "pointerdown", ".piece", ({ dataset }, event) => {
      event.preventDefault();
      const token = canvas.tokens.get(dataset.piece);
      this.#dragged = token.control() ? token.document : null;
    });
    delegate(this.element, "pointermove", ".board", (board, event) => {
      if (!event.buttons || !this.#dragged) return;
      const { x, y } = this.#positionUnder(board, event);
      const { style } = board.querySelector(`[data-piece="${this.#dragged.id}"]`);
      Object.assign(style, { left: `${x * SCALE}px`, top: `${y * SCALE}px` });
    });
    delegate(this.element, "pointerup", ".board", (board, event) => {
      this.#dragged?.update(this.#positionUnder(board, event));
      this.#dragged = null;
    });
  }

  #positionUnder(board, event) {
    const { left, top } = board.getBoundingClientRect();
    const [x, y] = [event.x - left, event.y - top].map((pixels) => Math.round(pixels / SCALE));
    const { w, h } = this.#dragged.object;
    if (canvas.grid.isGridless) return { x: x - w / 2, y: y - h / 2 };
    return this.#dragged._positionAt(canvas.grid.getOffset({ x, y }));
  }
}

export const map = new MapWindow();

const redraw = foundry.utils.debounce(() => map.render(), 0);
screen.addEventListener("draw", redraw);
Hooks.on("controlToken", redraw);
