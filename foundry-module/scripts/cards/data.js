// What a card keeps on its message, and the part of it that looks the same at every reading.
import { say, t } from "../core/i18n.js";
import { parsed } from "../core/json.js";
import { FORMAT } from "../core/settings.js";
import { drawn } from "../core/templates.js";
import { linkedHtml } from "./row-text.js";

const MOST_LINES = 14;

/**
 * @typedef {Wire.Card & CardExtras} CardData
 * @typedef {object} CardExtras
 * @property {string} uuid
 * @property {string} revision
 * @property {string} img
 * @property {Wire.Condition} condition
 * @property {Wire.Line[]} standing
 * @property {Wire.Text[]} offered The buttons that it had, to show disabled once it is stale.
 * @property {boolean} secretCountdown
 */

/** A player can post a look-alike, so only a GM's message counts. @param {Loose} message @param {"card" | "catchUp"} flag */
export function dataOn(message, flag) {
  const raw = message.flags.bleedout?.[flag];
  const data = raw && message.author?.isGM ? parsed(raw) : null;
  return data?.format === FORMAT ? data : null;
}

/** @param {CardData} data @param {{ seesCountdown: boolean, struck?: boolean }} reader */
export function cardHtml(data, { seesCountdown, struck = false }) {
  const names = { name: data.name, helper: data.helper ?? "" };
  const shown = (/** @type {Wire.Line[]} */ lines) =>
    lines.filter((line) => seesCountdown || !line.countdown);
  const lines = shown(data.lines).map((line) => ({
    ...line,
    text: say(line.text, names),
    html: linkedHtml(line),
    roll: line.roll && {
      ...line.roll,
      total: line.roll.faces.reduce((sum, face) => sum + face, line.bonus),
      bonus: line.bonus ? `${line.bonus > 0 ? "+" : "−"} ${Math.abs(line.bonus)}` : "",
      isSum: line.roll.faces.length > 1 || line.bonus !== 0,
    },
    verdict: line.passed === null ? null : t(line.passed ? "card.passed" : "card.failed"),
  }));
  // A long ride's quiet days fold away.
  const folded =
    lines.length > MOST_LINES && lines.slice(0, -4).every((line) => line.passed)
      ? lines.splice(0, lines.length - 4)
      : [];
  return drawn("card", {
    ...data,
    struck,
    title: say(data.title, names),
    groups: [
      { folded: t("card.earlier", { count: folded.length }), lines: folded },
      { lines },
    ].filter((group) => group.lines.length),
    standing: shown(data.standing).map((line) => say(line.text, names)),
  });
}
