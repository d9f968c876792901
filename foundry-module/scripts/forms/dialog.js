import { escaped, t } from "../core/i18n.js";
import { submitted } from "./fields.js";

/** The open dialogs by what they are about, null until drawn. @type {Map<string, Loose>} */
const open = new Map();

/**
 * @typedef {object} Form
 * @property {string} id What it is about. While it is open, asking again brings it to the front.
 * @property {string} title
 * @property {string} content HTML
 * @property {(form: HTMLFormElement) => unknown} save Gets valid fields. To refuse, and keep the
 *   dialog open, it throws or returns a `Reply` that isn't ok.
 * @property {string} [label] The main button's words.
 * @property {(form: HTMLFormElement) => void} [prepare] Adds listeners once it is drawn.
 */

/** Open a dialog that closes once it is saved. @param {Form} form */
export function openForm({ id, title, content, save, label = t("card.ok"), prepare }) {
  const press = (/** @type {HTMLFormElement} */ form) =>
    submitted(/** @type {Element} */ (form.querySelector(".bleedout-form")), () => save(form));
  void showDialog(id, title, content, [{ action: "ok", label, default: true, press }], prepare);
}

/** @param {string} title @param {string} words @returns {Promise<boolean>} */
export async function confirmed(title, words) {
  const pressed = await showDialog(title, title, `<p>${escaped(words)}</p>`, [
    { action: "yes", label: t("form.yes") },
    { action: "no", label: t("form.no"), default: true },
  ]);
  return pressed === "yes";
}

/**
 * @typedef {(form: HTMLFormElement) => Promise<boolean>} Press False keeps the dialog open.
 * @param {string} id @param {string} title @param {string} content
 * @param {{ action: string, label: string, default?: boolean, press?: Press }[]} buttons
 * @param {Form["prepare"]} [prepare]
 * @returns {Promise<string | null>} The button that closed it.
 */
async function showDialog(id, title, content, buttons, prepare) {
  if (open.has(id)) {
    open.get(id)?.bringToFront();
    return null;
  }
  open.set(id, null);
  let [busy, pressed] = [false, /** @type {string | null} */ (null)];
  const described = buttons.map(({ press, ...button }) => ({
    ...button,
    async callback(/** @type {UIEvent} */ event, /** @type {Loose} */ { form }) {
      // The double click that opened the dialog may end on one of its buttons.
      if (busy || event.detail > 1) return;
      const dialog = open.get(id);
      busy = true;
      if (press && !(await press(form))) return void (busy = false);
      pressed = button.action;
      await dialog.close();
    },
  }));
  // `wait` settles at the first press, so the close is awaited instead.
  await new Promise((close, fail) => {
    /** @type {Loose} */ (foundry.applications.api.DialogV2)
      .wait({
        window: { title },
        classes: ["bleedout"],
        position: { width: 440 },
        form: { closeOnSubmit: false },
        content: `<div class="bleedout-form bleedout-scroll">${content}</div>`,
        buttons: described,
        close,
        render(/** @type {Event} */ _event, /** @type {Loose} */ dialog) {
          open.set(id, dialog);
          prepare?.(dialog.element.querySelector("form"));
        },
      })
      .catch(fail);
  }).finally(() => open.delete(id));
  return pressed;
}
