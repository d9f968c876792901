// Draws the catching-up card, in the chat, the prompt and triage, and sends the GM's verdict.
import { say, t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { drawn } from "../core/templates.js";
import { sendAndTell } from "../link/clicks.js";
import { catchUpMessage, catchUpOn } from "./log.js";

const MOST_AMOUNTS = 12;

/** Nothing for a player, or if nothing is held. @param {Loose} [message] */
export function catchUpHtml(message = catchUpMessage()) {
  const figures = message && game.user.isGM && catchUpOn(message)?.figures;
  if (!figures) return "";
  return drawn("catch-up", { id: message.id, rows: figures.map(row), several: figures.length > 1 });
}

/** A verdict covers what was drawn, and nothing that has been held since. @param {HTMLElement} card @param {DOMStringMap} button */
export function sendVerdict(card, { press, figure }) {
  const message = game.messages.get(String(card.dataset.backlog));
  const backlog = message && catchUpOn(message);
  if (!backlog) return notify("warn", t("catchUp.changed"));
  const figures = backlog.figures.filter(({ uuid }) => !figure || uuid === figure);
  const choice = press === "waive" ? "waive" : "resolve";
  return sendAndTell({ kind: "verdict", choice, turn: backlog.turn, figures });
}

/** @param {HeldFigure} figure */
function row(figure) {
  const { uuid, name, blows, healings, others, turns, warnings } = figure;
  const facts = [
    listed("blows", blows),
    listed("healings", healings),
    others && t("catchUp.others", { count: others }),
    turns && t("catchUp.turns", { count: turns }),
    figure.ownTurn && t("catchUp.ownTurn"),
    figure.question && t(`catchUp.${figure.asking ? "roll" : figure.offer ? "offer" : "question"}`),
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
