// The countdown on tokens and in the tracker. An effect's icon would be the same for every viewer,
// so each client draws its own badges, and nothing is written.
import { inDanger, onChange } from "../cards/sight.js";
import { t } from "../core/i18n.js";

/** @typedef {NonNullable<import("../cards/sight.js").Sight["countdown"]>} Countdown */

const HEIGHT = 96;
const HOURGLASS = "M22 22h40c0 14-14 20-14 26s14 12 14 26h-40c0-14 14-20 14-26s-14-12-14-26z";
// For rules that count failures, which are no measure of time.
const CROSS = "M30 24l12 14 12-14 10 9-13 15 13 15-10 9-12-14-12 14-10-9 13-15-13-15z";
const MOST_OF_TOKEN = { height: 0.3, width: 0.6 };

/** Those that this viewer may see, by the figure's uuid. @type {Map<string, Countdown | null>} */
let countdowns = new Map();
/** @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();
/** @type {WeakMap<object, { sprite: Loose, picture: HTMLCanvasElement }>} */
const onTokens = new WeakMap();
/** The sidebar's tracker, and one that is popped out. @type {Map<string, { app: Loose, html: HTMLElement }>} */
const trackers = new Map();

export function registerBadges() {
  Hooks.on("refreshToken", drawOnToken);
  Hooks.on("renderCombatTracker", (/** @type {Loose} */ app, /** @type {Loose} */ html) => {
    trackers.set(html.id, { app, html });
    drawInTracker({ app, html });
  });
  onChange(() => {
    countdowns = new Map(inDanger().map((sight) => [sight.uuid, badgeOf(sight)]));
    canvas.tokens?.placeables.forEach(drawOnToken);
    trackers.forEach(drawInTracker);
  });
}

/** A blow that raises an offer has left no other mark yet. @param {import("../cards/sight.js").Sight} sight @returns {Countdown | null} */
const badgeOf = ({ countdown, question, name }) =>
  countdown ??
  (question?.offer ? { turns: 1, short: "?", text: t("title.offer", { name }) } : null);

/** @param {Loose} token */
function drawOnToken(token) {
  const countdown = countdowns.get(token.actor?.uuid);
  const picture = countdown && pictureOf(countdown);
  let badge = onTokens.get(token);
  if (badge && (badge.picture !== picture || badge.sprite.destroyed)) {
    if (!badge.sprite.destroyed) badge.sprite.destroy();
    onTokens.delete(token);
    badge = undefined;
  }
  if (!picture) return;
  // As a child it moves with the token, and is unseen when the token is.
  badge ??= { sprite: token.addChild(PIXI.Sprite.from(picture)), picture };
  onTokens.set(token, badge);
  const scale = Math.min(
    (token.h * MOST_OF_TOKEN.height) / picture.height,
    (token.w * MOST_OF_TOKEN.width) / picture.width,
  );
  const [width, height] = [picture.width * scale, picture.height * scale];
  Object.assign(badge.sprite, { width, height });
  // Foundry puts effects at the top left, and bars along the top and bottom edges.
  badge.sprite.position.set(token.w - width, token.h * 0.86 - height);
}

/** @param {{ app: Loose, html: HTMLElement }} tracker */
function drawInTracker({ app, html }) {
  for (const row of html.querySelectorAll("li.combatant[data-combatant-id]")) {
    const combatant = app.viewed?.combatants.get(row.getAttribute("data-combatant-id"));
    const countdown = countdowns.get(combatant?.actor?.uuid);
    const old = /** @type {HTMLImageElement | null} */ (row.querySelector(".bleedout-countdown"));
    if (old?.alt === countdown?.text) continue;
    old?.remove();
    if (!countdown) continue;
    const badge = Object.assign(new Image(), {
      className: "bleedout-countdown",
      src: pictureOf(countdown).toDataURL(),
      alt: countdown.text,
      title: countdown.text,
    });
    row.querySelector(".token-name")?.after(badge);
  }
}

/** An hourglass and a numeral, where Death Dice are a die with pips. @param {Countdown} countdown */
function pictureOf({ turns, short, text }) {
  const known = pictures.get(short + text);
  if (known) return known;
  const digits = 44 * short.length;
  const picture = Object.assign(document.createElement("canvas"), {
    width: 88 + digits,
    height: HEIGHT,
    ariaLabel: text,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const [ground, ink] = turns === 1 ? ["#c4161c", "#fff"] : ["#ffc83d", "#1c1216"];
  Object.assign(pen, { fillStyle: ground, strokeStyle: ink, lineWidth: 6 });
  pen.roundRect(3, 3, picture.width - 6, HEIGHT - 6, 36);
  pen.fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: ink, font: "bold 76px sans-serif", textAlign: "center" });
  pen.fill(new Path2D(turns === null ? CROSS : HOURGLASS));
  pen.fillText(short, 70 + digits / 2, 75, digits);
  pictures.set(short + text, picture);
  return picture;
}
