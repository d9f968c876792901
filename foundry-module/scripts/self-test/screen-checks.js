// What the module assumes of Foundry's screen: the chat log, the tracker, tokens and windows.
import { unenrichable } from "../cards/row-text.js";
import { t } from "../core/i18n.js";
import { MODULE } from "../core/module.js";
import { openForm } from "../forms/dialog.js";
import { windowCalled } from "../forms/window.js";
import { expect, heard, NotChecked, until } from "./expect.js";
import { knownRoll, NAME, scratchMessage } from "./scratch.js";

/** A message's HTML, as something done makes Foundry draw it. @param {string} id @param {() => Promise<unknown>} action */
async function drawnBy(id, action) {
  /** @type {Loose} */
  let drawn;
  const wait = () => action().then(() => until(() => drawn));
  await heard("renderChatMessageHTML", { uuid: `ChatMessage.${id}` }, wait, (_message, html) => {
    drawn = html;
  });
  return /** @type {HTMLElement} */ (drawn);
}

/** @type {import("./foundry-checks.js").Checks} */
export const SCREEN_CHECKS = {
  async redraw() {
    const id = foundry.utils.randomID();
    await drawnBy(id, () => scratchMessage(id));
    const message = /** @type {Loose} */ (game.messages.get(id));
    await drawnBy(id, () => message.update({ "flags.bleedout.notes.first": "1" }));
    await message.update({ "flags.bleedout.notes.second": "2" });
    expect(message.flags.bleedout.notes, { first: "1", second: "2" });
  },

  async log() {
    const log = /** @type {Loose} */ (ui.chat);
    await log.scrollBottom();
    await until(() => log.isAtBottom);
  },

  async plainText() {
    const text = "[[1d6]] @UUID[Actor.none]{link} https://example.invalid";
    const content = unenrichable(`<p class="probe">${text}</p>`);
    const message = await scratchMessage(foundry.utils.randomID(), { content });
    const drawn = (await message.renderHTML()).querySelector(".probe");
    expect([drawn.textContent, drawn.querySelectorAll("a").length], [text, 0]);
  },

  async speaker() {
    const speaker = { alias: NAME };
    const message = await scratchMessage(foundry.utils.randomID(), { speaker });
    expect(
      [message.alias, Boolean(message.speakerActor), Boolean(message.sound)],
      [NAME, false, false],
    );
  },

  async dice() {
    const { dice3d } = /** @type {Loose} */ (game);
    if (!dice3d) throw new NotChecked(t("selfTest.noDice"));
    const id = foundry.utils.randomID();
    let landed = false;
    const post = () => scratchMessage(id, { rolls: [knownRoll()], sound: null });
    const follow = () => dice3d.waitFor3DAnimationByMessageID(id).then(() => (landed = true));
    await heard("createChatMessage", { uuid: `ChatMessage.${id}` }, post, follow);
    await until(() => landed, 20);
  },

  async tracker({ combat }) {
    const tracker = /** @type {Loose} */ (ui.combat);
    // A fight that is under way stays in view.
    const before = tracker.viewed;
    const shown = before?.turns.length ? before : combat;
    const row = `li.combatant[data-combatant-id="${shown.turns[0].id}"]`;
    let found = false;
    /** @param {Loose} app @param {HTMLElement} html */
    const look = (app, html) =>
      (found ||= app.viewed === shown && Boolean(html.querySelector(`${row} .token-name`)));
    const draw = () => tracker.render({ combat: shown });
    await heard("renderCombatTracker", null, draw, look).finally(() =>
      tracker.render({ combat: before }),
    );
    expect(found, true);
  },

  async badge() {
    const token = /** @type {Loose} */ (canvas)?.tokens?.placeables[0];
    if (!token) throw new NotChecked(t("selfTest.noToken"));
    const sprite = token.addChild(PIXI.Sprite.from(document.createElement("canvas")));
    let refreshed = false;
    const refresh = () => (token.refresh(), until(() => refreshed));
    try {
      await heard("refreshToken", null, refresh, (each) => (refreshed ||= each === token));
      expect([sprite.parent === token, token.w > 0, token.h > 0], [true, true, true]);
    } finally {
      sprite.destroy();
    }
  },

  async notice() {
    const notices = /** @type {Loose} */ (ui.notifications);
    const notice = notices.info(`<p>${NAME}</p>`, { permanent: true, console: false });
    const wasUp = notices.has(notice);
    notices.remove(notice);
    expect([wasUp, notice.message.includes("<p>")], [true, true]);
    await until(() => !notices.has(notice));
  },

  async key() {
    expect(Array.isArray(/** @type {Loose} */ (game.keybindings).get(MODULE, "prompt")), true);
  },

  async theme() {
    const theme = ["theme-light", "theme-dark"].filter((name) => document.body.matches(`.${name}`));
    expect(theme.length, 1);
    return theme[0];
  },

  async window() {
    const window = new (windowCalled("paths", 600))();
    await window.render({ force: true });
    const parts = window.element.querySelectorAll(".bleedout-paths").length;
    await window.close();
    expect(parts, 1);
  },

  async tallForm() {
    /** @type {Loose} */
    let form;
    const content = `<p>${NAME}</p>`.repeat(100);
    openForm({ id: NAME, title: NAME, content, save() {}, prepare: (drawn) => (form = drawn) });
    await until(() => form);
    const [frame, button] = [form.closest(".application"), form.querySelector("[data-action=ok]")];
    const bottom = (/** @type {Element} */ each) => each.getBoundingClientRect().bottom;
    const { innerHeight } = form.ownerDocument.defaultView;
    try {
      await until(() => bottom(button) <= Math.min(bottom(frame), innerHeight));
    } finally {
      await foundry.applications.instances.get(frame.id)?.close();
    }
  },
};
