/** The Dice So Nice module, version 6. Dice land on each client in that client's own time. */

import { config, deprecated, strict } from "./strict.js";
import { $, element, markup } from "./ui/dom.js";

const ID = "dice-so-nice";
const SETTINGS = {
  immediatelyDisplayChatMessages: false,
  hideNpcRolls: false,
  hide3dDiceOnSecretRolls: true,
};
const setting = (key) => game.settings.get(ID, key);

const tray = element(markup`<div id="dice-box-canvas"></div>`);
/** Throws that are in the air, or wait for those that are. */
const air = [];

/** For tests: `enabled` is the user's own switch, and `shown` lists the faces of each throw. */
export const dice = {
  enabled: true,
  shown: [],
  get rolling() {
    return air.length;
  },
  land(count = air.length) {
    for (const land of air.splice(0, count)) land();
  },
};

let timer;
/** Throws that come while others roll go together in the next batch. */
function nextBatch() {
  const count = air.length;
  const land = () => (dice.land(count), nextBatch());
  timer = count && setTimeout(land, config.diceSoNice * 1000);
}

function animate(faces) {
  dice.shown.push(faces);
  const thrown = tray.appendChild(element(markup`<p>${faces.map((n) => markup`<b>${n}</b>`)}</p>`));
  const landed = new Promise((resolve) => air.push(resolve));
  if (config.diceSoNice !== true && !timer) nextBatch();
  return landed.then(() => (thrown.remove(), true));
}

const dice3d = strict("game.dice3d", {
  messageHookDisabled: false,
  isEnabled: () => dice.enabled,

  async showForRoll(roll, user = game.user, synchronize, users, blind, messageId = null, speaker) {
    const actor = game.actors.get(speaker?.actor);
    if (actor && !actor.hasPlayerOwner && setting("hideNpcRolls")) return false;
    const context = { roll, user, users, blind };
    Hooks.callAll("diceSoNiceRollStart", messageId, context);
    const faces = roll.dice.flatMap((die) => die.values);
    if (!faces.length || !dice.enabled) return false;
    const to = context.users?.map((each) => each.id ?? each);
    if (synchronize) game.socket.emit(`module.${ID}`, { faces, to });
    if (context.blind) return false;
    const landed = animate(faces);
    return setting("immediatelyDisplayChatMessages") ? undefined : landed;
  },

  /** Never resolves if the dice have landed already, or are never thrown. */
  async waitFor3DAnimationByMessageID(id) {
    if (!dice.enabled || setting("immediatelyDisplayChatMessages")) return true;
    return new Promise((resolve) => {
      Hooks.on("diceSoNiceRollComplete", (landed) => landed === id && resolve(true));
    });
  },
});

function intercepts(message, rolls) {
  const seen = message.isContentVisible || !setting("hide3dDiceOnSecretRolls");
  const on = game.dice3d && !dice3d.messageHookDisabled;
  const decision = { willTrigger3DRoll: Boolean(on && seen && rolls.some((r) => r.dice.length)) };
  Hooks.callAll("diceSoNiceMessagePreProcess", message.id, decision);
  const decided = decision.willTrigger3DRoll;
  Hooks.callAll("diceSoNiceMessageProcessed", message.id, decision);
  if (decision.willTrigger3DRoll !== decided) deprecated("deciding in diceSoNiceMessageProcessed");
  return decision.willTrigger3DRoll;
}

async function throwFor(message, rolls) {
  const { id, author, speaker } = message;
  message._dice3danimating = true;
  const roll = { dice: rolls.flatMap((each) => each.dice) };
  await dice3d.showForRoll(roll, author, false, null, false, id, speaker);
  delete message._dice3danimating;
  const drawn = `[data-message-id="${id}"]`;
  $(`#chat-notifications ${drawn}`)?.remove();
  for (const each of document.querySelectorAll(drawn)) each.classList.remove("dsn-hide");
  if (!ui.sidebar.expanded && hidden.has(message)) ui.chat.notify(message, { newMessage: true });
  hidden.delete(message);
  Hooks.callAll("diceSoNiceRollComplete", id);
  if (ui.chat.isAtBottom || message.isAuthor) ui.chat.scrollBottom();
}

/** New messages, which stay out of sight until their dice land. */
const hidden = new Set();

function inlineRolls({ content }) {
  const found = [...content.matchAll(/inline-result" data-roll="([^"]+)"/g)];
  return found.map(([, data]) => Roll.fromData(JSON.parse(decodeURIComponent(data))));
}

Hooks.once("init", () => {
  for (const [key, value] of Object.entries(SETTINGS)) {
    game.settings.register(ID, key, { scope: "world", type: Boolean, default: value });
  }
});

Hooks.once("ready", async () => {
  document.body.append(tray);
  game.socket.on(`module.${ID}`, ({ faces, to }) => {
    if (dice.enabled && (!to?.length || to.includes(game.user.id))) animate(faces);
  });
  // Its API isn't there yet when other modules hear `ready`.
  await null;
  game.dice3d = dice3d;
  Hooks.callAll("diceSoNiceReady", dice3d);
});

Hooks.on("createChatMessage", (message) => {
  const rolls = [...message.rolls, ...inlineRolls(message)];
  if (!intercepts(message, rolls)) return;
  if (dice.enabled && message.sound === CONFIG.sounds.dice) message.sound = null;
  if (!setting("immediatelyDisplayChatMessages")) hidden.add(message);
  throwFor(message, rolls);
});

Hooks.on("preUpdateChatMessage", (message, changes, options) => {
  if ("rolls" in changes) options.dsnIndexAddedRoll = message.rolls.length;
});

Hooks.on("updateChatMessage", (message, changes, { dsnIndexAddedRoll }) => {
  const added = message.rolls.slice(dsnIndexAddedRoll);
  if ("rolls" in changes && intercepts(message, added)) throwFor(message, added);
});

Hooks.on("renderChatMessageHTML", (message, html) => {
  html.classList.toggle("dsn-hide", hidden.has(message));
});
