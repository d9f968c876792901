// The prompt outside the chat: who is in danger, how long they have, and this viewer's buttons.
import { inParty } from "../actors/coverage.js";
import { isSecret } from "../actors/secrecy.js";
import { controlsHtml } from "../cards/controls.js";
import { listenForPresses } from "../cards/presses.js";
import { inDanger, onChange } from "../cards/sight.js";
import { t } from "../core/i18n.js";
import { drawn, loadTemplates } from "../core/templates.js";
import { replaceHtml } from "../forms/redraw.js";
import {
  buildFrame,
  frame,
  isSwitchedOn,
  keyName,
  part,
  refill,
  registerFrame,
} from "./prompt-frame.js";

/** @import { Sight } from "../cards/sight.js" */

const MOST_FIGURES = 8;

// A screen reader hears only a region that was on the page before its words came.
const voice = Object.assign(document.createElement("div"), {
  id: "bleedout-voice",
  role: "status",
});
/** @type {string[]} */
let said = [];

export function registerPrompt() {
  registerFrame(redraw);
  onChange(redraw);
  Hooks.on("userConnected", redraw);
  Hooks.once("ready", async () => {
    await loadTemplates();
    buildFrame(drawn("prompt-frame", {}));
    listenForPresses(part(".figures"));
    document.body.append(voice);
    redraw();
  });
}

/** The dying and those whom this viewer can act for, or no one if there is nothing to do. */
function wanted() {
  const sights = isSwitchedOn() ? inDanger() : [];
  const all = sights.filter(
    (sight) => sight.condition === "dying" || (!leftToPlayer(sight) && sight.canAct),
  );
  return all.some((sight) => sight.canAct) ? all : [];
}

/** Death Dice last for hours, and the GM needn't look at a player's Exert all that time. @param {Sight} sight */
const leftToPlayer = ({ actor, condition, question }) =>
  game.user.isGM &&
  condition === "up" &&
  !question &&
  !isSecret(actor) &&
  game.users.some((user) => user.active && !user.isGM && actor.testUserPermission(user, "OWNER"));

function redraw() {
  if (!frame.isConnected) return;
  const all = wanted();
  // Monsters are left out first, and last a question, which holds its figure up.
  const asking = all.filter(({ question }) => question?.mine);
  const party = all.filter(({ actor }) => inParty(actor));
  const fitting = [...new Set([...asking, ...party, ...all])].slice(0, MOST_FIGURES);
  const shown = all.filter((sight) => fitting.includes(sight));
  const html = drawn("prompt", {
    figures: shown.map((sight) => ({ ...sight, controls: controlsHtml(sight) })),
    more: all.length - shown.length,
  });
  refill(shown.length > 0, () => replaceHtml(part(".figures"), html));
  announce(shown);
}

/** Says only what is new. @param {Sight[]} sights */
function announce(sights) {
  const lines = sights.map(({ name, label, standing, question }) =>
    [name, label, ...standing, question?.prompt].filter(Boolean).join(", "),
  );
  const news = lines.filter((line) => !said.includes(line));
  const key = lines.length && !said.length && keyName();
  if (key) news.push(t("prompt.reach", { key }));
  if (news.length || !lines.length) voice.textContent = news.join(". ");
  said = lines;
}
