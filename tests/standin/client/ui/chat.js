/** The chat log and its pop-outs. Each draws a message afresh and fires the render hook. */

import { strict, v14 } from "../strict.js";
import { ApplicationV2, instances } from "./application.js";
import { bindContextMenu, menuEntry } from "./context-menu.js";
import { $, element, markup, raw } from "./dom.js";

const MODES = { public: "Public", gm: "Private to GM", blind: "Blind to GM", self: "Self only" };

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

export function drawMessage(message) {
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
  Hooks.callAll("renderChatMessageHTML", message, html, { message: message.toObject() });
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

async function redraw(id) {
  const message = game.messages.get(id);
  const html = message?.visible ? await message.renderHTML() : null;
  const log = $("#chat .chat-log");
  const atBottom = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  const old = log.querySelector(`:scope > [data-message-id="${id}"]`);
  if (!html) old?.remove();
  else if (old) old.replaceWith(html);
  else log.append(html);
  if (atBottom) chat.scrollBottom();
  await instances.get(`chat-popout-${id}`)?.[html ? "render" : "close"]();
}

let line = Promise.resolve();

export const chat = strict("ui.chat", {
  element: $("#chat"),
  rendered: true,
  updateMessage({ id }) {
    line = line.then(() => redraw(id)).catch(reportError);
    return line;
  },
  async scrollBottom() {
    $("#chat .chat-log").scrollTop = $("#chat .chat-log").scrollHeight;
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
