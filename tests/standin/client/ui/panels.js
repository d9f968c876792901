/** The small parts of the page: notifications, scene controls and the list of players. */

import { sanitise } from "../sanitise.js";
import { strict } from "../strict.js";
import { $, element, markup, raw } from "./dom.js";
import { SettingsConfig } from "./settings-config.js";

const LIFETIME_MS = 5000;
const MAX_ACTIVE = 5;

/** Every notification that was raised, whether or not its turn on screen has come. */
export const raised = [];
/** By id, in order: the first five are on screen, and the rest wait. */
const queue = new Map();
let nextId = 1;

function showNext() {
  for (const each of [...queue.values()].slice(0, MAX_ACTIVE)) {
    if (each.active) continue;
    each.active = true;
    $("#notifications").append(each.element);
    if (!each.permanent) setTimeout(each.remove, LIFETIME_MS);
  }
}

function remove(which) {
  const id = which.id ?? which;
  queue.get(id)?.element.remove();
  queue.delete(id);
  showNext();
}

/** The message is HTML, so a name must be escaped before it gets here. */
function notify(message, type = "info", { permanent = false, localize, format } = {}) {
  let html = localize ? game.i18n.localize(message) : String(message);
  if (format) html = game.i18n.format(message, format);
  html = sanitise(html);
  const item = element(markup`<li class="notification ${type}">${raw(html)}</li>`);
  const id = nextId++;
  const notice = { id, type, message: html, permanent, active: false, element: item };
  notice.remove = () => remove(id);
  item.addEventListener("click", notice.remove);
  raised.push({ type, text: item.textContent });
  queue.set(id, notice);
  showNext();
  return notice;
}

export const notifications = strict("ui.notifications", {
  notify,
  remove,
  info: (message, options) => notify(message, "info", options),
  warn: (message, options) => notify(message, "warning", options),
  error: (message, options) => notify(message, "error", options),
  success: (message, options) => notify(message, "success", options),
  has: (which) => queue.has(which.id ?? which),
  clear: () => [...queue.keys()].reverse().forEach(remove),
});

const drawPlayer = (user) => markup`<li class="player ${user.isSelf && "self"}"
  data-user-id="${user.id}"><span class="player-name">${user.name}</span></li>`;

export const players = strict("ui.players", {
  element: $("#players"),
  async render() {
    const active = game.users.filter((user) => user.active);
    players.element.innerHTML = markup`<div id="players-active">
      <ol class="players-list">${active.map(drawPlayer)}</ol></div>`.text;
    Hooks.callAll("renderPlayers", players, players.element, {}, {});
    return players;
  },
});

function drawTool(tool) {
  const title = game.i18n.localize(tool.title);
  const button = element(markup`<button type="button" class="control tool" data-tool="${tool.name}"
    aria-label="${title}"><i class="${tool.icon}"></i> ${title}</button>`);
  button.addEventListener("click", (event) => {
    if (tool.toggle) tool.active = !tool.active;
    tool.onChange?.(event, tool.toggle ? tool.active : true);
  });
  return button;
}

export const controls = strict("ui.controls", {
  element: $("#scene-controls"),
  controls: null,
  /** Only the first render, or a reset, asks modules for their tools. */
  async render({ reset = false } = {}) {
    if (reset || !controls.controls) {
      controls.controls = { tokens: { name: "tokens", title: "Tokens", tools: {} } };
      Hooks.callAll("getSceneControlButtons", controls.controls);
    }
    const tools = Object.values(controls.controls).flatMap((group) => Object.values(group.tools));
    const visible = tools.filter((tool) => tool.visible !== false);
    controls.element.replaceChildren(...visible.sort((a, b) => a.order - b.order).map(drawTool));
    return controls;
  },
});

export async function startPanels() {
  document.title = `${game.user.name} · Foundry stand-in`;
  $("#who").textContent = game.user.name;
  $("#where").textContent = `${game.system.title} · v${game.release.generation} stand-in`;
  $("#open-settings").addEventListener("click", () => new SettingsConfig().render({ force: true }));
  $("#open-map").addEventListener("click", async () => (await import("./map.js")).map.render(true));
  await Promise.all([players.render(), controls.render()]);
}
