/** The small parts of the page: notifications, scene controls and the list of players. */

import { strict } from "../strict.js";
import { $, element, markup, raw } from "./dom.js";
import { SettingsConfig } from "./settings-config.js";

const LIFETIME = 5000;

export const shown = [];

/** The message is HTML, so a name must be escaped before it gets here. */
function notify(message, type = "info", { permanent, localize, format } = {}) {
  let html = localize ? game.i18n.localize(message) : String(message);
  if (format) html = game.i18n.format(message, format);
  const item = element(markup`<li class="notification ${type}">${raw(html)}</li>`);
  const remove = () => item.remove();
  shown.push({ type, text: item.textContent });
  $("#notifications").append(item);
  item.addEventListener("click", remove);
  if (!permanent) setTimeout(remove, LIFETIME);
  return { id: shown.length, type, message: html, remove };
}

export const notifications = strict("ui.notifications", {
  notify,
  info: (message, options) => notify(message, "info", options),
  warn: (message, options) => notify(message, "warning", options),
  error: (message, options) => notify(message, "error", options),
  remove: (notification) => notification.remove(),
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
  await Promise.all([players.render(), controls.render()]);
}
