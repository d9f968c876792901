import { collections } from "./documents/database.js";
import { deprecated, strict, unmodelled, v14 } from "./strict.js";
import { deepClone } from "./utils.js";

const registered = new Map();
const menus = new Map();

function lookUp(id) {
  if (v14 && id === "core.rollMode") deprecated("the core.rollMode setting; use messageMode");
  if (!registered.has(id)) throw new Error(`"${id}" is not a registered game setting`);
  return registered.get(id);
}

function read(id) {
  const setting = lookUp(id);
  const text =
    setting.scope === "world"
      ? collections.Setting.getSetting(id)?._source.value
      : localStorage.getItem(id);
  const value = text == null ? deepClone(setting.default) : JSON.parse(text);
  const casts = value != null && [String, Number, Boolean].includes(setting.type);
  return casts ? setting.type(value) : value;
}

async function writeWorld(key, value, options) {
  if (!game.ready) throw new Error("A world setting can't be set before the game is ready");
  const stored = collections.Setting.getSetting(key);
  if (stored) await stored.update({ value }, options);
  else await CONFIG.Setting.documentClass.create({ key, value }, options);
}

function writeClient(id, text, options) {
  if (localStorage.getItem(id) === text) return;
  localStorage.setItem(id, text);
  settings._changed(id, options, game.userId);
  Hooks.callAll("clientSettingChanged", id, read(id), options);
}

export const settings = strict("game.settings", {
  settings: registered,
  menus,
  storage: new Map([
    ["client", localStorage],
    ["world", collections.Setting],
  ]),

  register(namespace, key, { scope = "client", ...data }) {
    if (scope !== "client" && scope !== "world") unmodelled(`settings with the scope "${scope}"`);
    const id = `${namespace}.${key}`;
    registered.set(id, { default: null, ...data, id, namespace, key, scope });
  },

  registerMenu(namespace, key, data) {
    if (!(data.type?.prototype instanceof foundry.applications.api.ApplicationV2)) {
      throw new Error("A menu's type must be a subclass of ApplicationV2");
    }
    menus.set(`${namespace}.${key}`, { ...data, namespace, key: `${namespace}.${key}` });
  },

  get: (namespace, key) => read(`${namespace}.${key}`),

  async set(namespace, key, value, options = {}) {
    const { id, scope, default: fallback } = lookUp(`${namespace}.${key}`);
    await (scope === "world" ? writeWorld : writeClient)(
      id,
      JSON.stringify(value === undefined ? fallback : value),
      options,
    );
    return value;
  },

  _changed(id, options, userId) {
    try {
      registered.get(id)?.onChange?.(read(id), options, userId);
    } catch (error) {
      reportError(error);
    }
  },
});

export function registerCoreSettings() {
  settings.register("core", "rollMode", { type: String, default: "publicroll" });
  if (v14) settings.register("core", "messageMode", { type: String, default: "public" });
  const colorScheme = { applications: "", interface: "" };
  const look = { uiScale: 1, colorScheme, chatNotifications: "cards" };
  settings.register("core", "uiConfig", { type: Object, default: look });
  const tracker = { scope: "world", type: Object, default: { skipDefeated: false } };
  settings.register("core", "combatTrackerConfig", tracker);
}
