// Draws the catching-up card, and sends the GM's verdict.
import { say, t } from "../core/i18n.js";
import { drawn } from "../core/templates.js";
import { sendAndTell } from "../engine/clicks.js";
import { listenForPresses } from "./presses.js";

const MOST_AMOUNTS = 12;

/** @param {HTMLElement} content @param {Backlog} backlog */
export function drawCatchUp(content, { turn, figures }) {
  content.innerHTML = drawn("catch-up", { rows: figures.map(row), several: figures.length > 1 });
  listenForPresses(/** @type {HTMLElement} */ (content.firstElementChild), ({ dataset }) => {
    const chosen = figures.filter(({ uuid }) => !dataset.figure || uuid === dataset.figure);
    const choice = dataset.press === "waive" ? "waive" : "resolve";
    return sendAndTell({ kind: "verdict", choice, turn, figures: chosen });
  });
}

/** @param {HeldFigure} figure */
function row(figure) {
  const { uuid, name, blows, healings = [], others, turns, warnings = [] } = figure;
  const facts = [
    listed("blows", blows),
    listed("healings", healings),
    others && t("catchUp.others", { count: others }),
    turns && t("catchUp.turns", { count: turns }),
    figure.ownTurn && t("catchUp.ownTurn"),
    figure.question && t(figure.asking ? "catchUp.roll" : "catchUp.question"),
  ];
  return {
    uuid,
    name,
    facts: facts.filter(Boolean),
    warnings: warnings.map((each) => say(each, { name })),
  };
}

/** @param {string} key @param {number[]} all */
function listed(key, all) {
  const amounts = all.slice(0, MOST_AMOUNTS).join(", ") + (all.length > MOST_AMOUNTS ? "…" : "");
  return all.length > 0 && t(`catchUp.${key}`, { count: all.length, amounts });
}
