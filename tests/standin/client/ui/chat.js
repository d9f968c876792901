/** The chat log, its pop-outs and its passing cards. Each draws a message afresh and fires the render hook. */

import { enrich } from "../enrich.js";
import { v14 } from "../strict.js";
import { ApplicationV2, instances } from "./application.js";
import { bindContextMenu, menuEntry } from "./context-menu.js";
import { $, element, markup, raw } from "./dom.js";
import { sidebar, sidebarTab } from "./sidebar.js";

const MODES = { public: "Public", gm: "Private to GM", blind: "Blind to GM", self: "Self only" };
const NOTIFY_DURATION = 5000;
const PIP_DURATION = 3000;
// Foundry has no room for passing cards in a narrow window. How narrow isn't documented.
const NARROW = 1024;

/** All that drew this user's attention to the chat: {kind: "sound", "pip" or "card", id}. */
export const alerts = [];

let portrayed = () => false;

/** For a system that puts the speaker's own portrait in the header of these messages. */
export function showPortraits(test = () => true) {
  portrayed = test;
}

const drawRoll = (formula, total) => markup`<div class="dice-roll">
  <div class="dice-formula">${formula}</div><h4 class="dice-total">${total}</h4></div>`;

function bodyOf(message) {
  if (!message.isContentVisible) {
    const flavor = `${message.author.name} privately rolled some dice`;
    return { alias: message.author.name, flavor, content: drawRoll("???", "?") };
  }
  // Rolls are drawn only for a message that brings no HTML of its own.
  const showsRolls = message.isRoll && !message.content.includes("<");
  const rolls = message.rolls.map(({ formula, total }) => drawRoll(formula, total));
  const flavor = message.flavor && raw(message.flavor);
  return { alias: message.alias, flavor, content: showsRolls ? rolls : raw(message.content) };
}

export async function drawMessage(message) {
  const { alias, flavor, content } = bodyOf(message);
  const to = message.whisper.map((id) => game.users.get(id)?.name).join(", ");
  const time = new Date(message.timestamp).toLocaleTimeString("en", { timeStyle: "short" });
  const html = element(markup`<li data-message-id="${message.id}"
    class="chat-message message flexcol ${to && "whisper"} ${message.blind && "blind"}">
    <header class="message-header">
      <h4 class="message-sender">${alias}</h4>
      <span class="message-metadata"><time>${time}</time></span>
      ${to && markup`<span class="whisper-to">To: ${to}</span>`}
      ${flavor && markup`<span class="flavor-text">${flavor}</span>`}
    </header>
    <div class="message-content">${content}</div>
  </li>`);
  await enrich(html.querySelector(".message-content"));
  Hooks.callAll("renderChatMessageHTML", message, html, { message: message.toObject() });
  const actor = portrayed(message) && message.speakerActor;
  if (actor) {
    const portrait = markup`<img class="avatar" src="${actor.img}" alt="" data-uuid="${actor.uuid}">`;
    html.querySelector(".message-header").prepend(element(portrait));
  }
  return html;
}

class ChatPopout extends ApplicationV2 {
  static DEFAULT_OPTIONS = { classes: ["chat-popout"], position: { width: 300 } };

  async _renderHTML() {
    return game.messages.get(this.options.messageId).renderHTML();
  }

  _replaceHTML(html, content) {
    content.replaceChildren(element(markup`<ol class="chat-log theme-light"></ol>`));
    content.firstChild.append(html);
  }
}

const messageOf = (li) => game.messages.get(li.dataset.messageId);

function popOut({ id, alias }) {
  const options = { id: `chat-popout-${id}`, messageId: id, window: { title: alias } };
  return new ChatPopout(options).render({ force: true });
}

const log = $("#chat .chat-log");
const passing = $("#chat-notifications .chat-log");
const drawnIn = (list, id) => list.querySelector(`:scope > [data-message-id="${id}"]`);

function insertInOrder(html, { timestamp }) {
  let next = null;
  let last = log.lastElementChild;
  for (; last && messageOf(last)?.timestamp > timestamp; last = last.previousElementSibling)
    next = last;
  log.insertBefore(html, next);
}

async function redraw(id, notify) {
  const message = game.messages.get(id);
  const html = message?.visible ? await message.renderHTML() : null;
  const { isAtBottom } = chat;
  const old = drawnIn(log, id);
  if (!html) old?.remove();
  else if (old) old.replaceWith(html);
  else insertInOrder(html, message);
  if (isAtBottom) chat.scrollBottom();
  drawnIn(passing, id)?.replaceWith(...(html ? [await message.renderHTML()] : []));
  if (html && notify) await chat.notify(message, { newMessage: true });
  await instances.get(`chat-popout-${id}`)?.[html ? "render" : "close"]();
}

let pipTimer;

function showPip() {
  const pip = $("#sidebar-tabs .notification-pip");
  pip.classList.add("active");
  clearTimeout(pipTimer);
  pipTimer = setTimeout(() => pip.classList.remove("active"), PIP_DURATION);
}

async function showCard(message) {
  passing.append(await message.renderHTML());
  setTimeout(() => drawnIn(passing, message.id)?.remove(), NOTIFY_DURATION);
}

let line = Promise.resolve();
const inView = () => sidebar.expanded && chat.active;

export const chat = sidebarTab("chat", {
  get isAtBottom() {
    return log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  },
  updateMessage({ id }, { notify = false } = {}) {
    line = line.then(() => redraw(id, notify)).catch(reportError);
    return line;
  },
  /** A whispered roll is visible to all, so it alerts those who can't read it too. */
  async notify(message, { newMessage = false } = {}) {
    const { id } = message;
    if (message.sound) alerts.push({ kind: "sound", id });
    if (inView()) return;
    const cards = game.settings.get("core", "uiConfig").chatNotifications === "cards";
    const kind = cards && newMessage && innerWidth >= NARROW ? "card" : "pip";
    alerts.push({ kind, id });
    await (kind === "card" ? showCard(message) : showPip());
  },
  async scrollBottom() {
    log.scrollTop = log.scrollHeight;
  },
});

function startModeSelect() {
  const [key, suffix] = v14 ? ["messageMode", ""] : ["rollMode", "roll"];
  const select = $("#chat-mode");
  select.append(...Object.entries(MODES).map(([mode, label]) => new Option(label, mode + suffix)));
  select.value = game.settings.get("core", key);
  select.addEventListener("change", () => game.settings.set("core", key, select.value));
}

export async function startChat() {
  startModeSelect();
  for (const hook of ["collapseSidebar", "changeSidebarTab"]) {
    Hooks.on(hook, () => inView() && chat.scrollBottom());
  }
  bindContextMenu(chat, ".chat-message", "getChatMessageContextOptions", [
    menuEntry("Pop Out", true, (li) => popOut(messageOf(li))),
    menuEntry(
      "Delete",
      (li) => messageOf(li).isOwner,
      (li) => messageOf(li).delete(),
    ),
  ]);
  for (const message of game.messages) await chat.updateMessage(message);
}
