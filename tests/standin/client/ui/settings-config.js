/** The Game Settings window: registered menus, and settings with `config: true`. */

import { ApplicationV2 } from "./application.js";
import { markup } from "./dom.js";

const text = (key) => game.i18n.localize(key ?? "");

const drawGroup = ({ name, hint }, field) => markup`<div class="form-group">
  <label>${text(name)}</label><div class="form-fields">${field}</div>
  ${hint && markup`<p class="hint">${text(hint)}</p>`}</div>`;

const drawMenu = ({ key, label, icon }) => markup`<button type="button" data-action="openSubmenu"
  data-key="${key}"><i class="${icon}"></i> ${text(label)}</button>`;

function drawField({ id, namespace, key, type, choices }) {
  const value = game.settings.get(namespace, key);
  if (type === Boolean) return markup`<input type="checkbox" name="${id}" ${value && "checked"}>`;
  if (!choices) {
    return markup`<input type="${type === Number ? "number" : "text"}" name="${id}" value="${value}">`;
  }
  const option = ([choice, label]) =>
    markup`<option value="${choice}" ${choice === String(value) && "selected"}>${text(label)}</option>`;
  return markup`<select name="${id}">${Object.entries(choices).map(option)}</select>`;
}

async function save(_event, _form, { object }) {
  for (const [id, value] of Object.entries(object)) {
    const { namespace, key } = game.settings.settings.get(id);
    if (value !== game.settings.get(namespace, key)) await game.settings.set(namespace, key, value);
  }
}

function openSubmenu(_event, { dataset }) {
  return new (game.settings.menus.get(dataset.key).type)().render({ force: true });
}

export class SettingsConfig extends ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "settings-config",
    tag: "form",
    window: { title: "Game Settings", contentClasses: ["standard-form", "scrollable"] },
    position: { width: 560 },
    form: { handler: save, closeOnSubmit: true },
    actions: { openSubmenu },
  };

  async _renderHTML() {
    const { isGM } = game.user;
    const menus = [...game.settings.menus.values()].filter((menu) => isGM || !menu.restricted);
    const settings = [...game.settings.settings.values()].filter(
      ({ config, scope }) => config && (isGM || scope === "client"),
    );
    return markup`${menus.map((menu) => drawGroup(menu, drawMenu(menu)))}
      ${settings.map((setting) => drawGroup(setting, drawField(setting)))}
      <footer class="form-footer"><button type="submit">Save Changes</button></footer>`;
  }

  _replaceHTML(html, content) {
    content.innerHTML = html.text;
  }
}
