/** Records what a module would see, in the global `seen`. */

const seen = (globalThis.seen = []);
const { ApplicationV2, HandlebarsApplicationMixin } = foundry.applications.api;

class ProbeForm extends HandlebarsApplicationMixin(ApplicationV2) {
  static DEFAULT_OPTIONS = {
    id: "probe-form",
    tag: "form",
    window: { title: "PROBE.Title" },
    position: { width: 400 },
    form: {
      handler: (_event, _form, data) => game.settings.set("probe", "saved", data.object),
      closeOnSubmit: true,
    },
  };

  static PARTS = { form: { template: "modules/probe/form.hbs" } };

  async _prepareContext() {
    return { name: game.user.name };
  }
}

for (const name of ["init", "i18nInit", "setup", "ready", "combatRound", "combatTurnChange"]) {
  Hooks.on(name, () => seen.push([name]));
}

for (const name of ["preUpdateActor", "updateActor"]) {
  Hooks.on(name, (actor, changed, options) => {
    seen.push([name, actor.uuid, foundry.utils.deepClone(changed.system), options.mark]);
  });
}

Hooks.once("init", () => {
  const onChange = (value) => seen.push(["saved", value]);
  game.settings.register("probe", "saved", { scope: "world", type: Object, onChange });
  game.settings.register("probe", "secret", { name: "Secret", type: String, config: true });
  game.settings.registerMenu("probe", "form", { name: "Probe", label: "Open", type: ProbeForm });
  const editable = [{ key: "KeyB", modifiers: ["Alt"] }];
  game.keybindings.register("probe", "key", { editable, onDown: () => seen.push(["key"]) });
  game.socket.on("module.probe", (data, sender) => seen.push(["socket", data, sender]));
});

Hooks.on("renderChatMessageHTML", (message) => seen.push(["render", message.id]));

Hooks.on("renderTokenHUD", (hud, html) => html.querySelector(".col.left").append(hud.object.name));

Hooks.on("getSceneControlButtons", (controls) => {
  const onChange = () => ui.notifications.warn("<b>Probed</b>");
  const tool = { name: "probe", title: "Probe", icon: "fa-solid fa-heart", button: true, onChange };
  controls.tokens.tools.probe = tool;
});
