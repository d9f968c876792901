import { sanitise } from "../sanitise.js";
import { ApplicationV2 } from "./application.js";
import { element, markup, raw } from "./dom.js";
import { FormDataExtended } from "./form-data.js";

function drawButton({ action, label, icon, disabled }, isDefault) {
  return markup`<button type="${isDefault ? "submit" : "button"}" data-action="${action}"
    ${disabled && "disabled"}>${icon && markup`<i class="${icon}"></i>`}
    <span>${game.i18n.localize(label)}</span></button>`;
}

export class DialogV2 extends ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "dialog-{id}",
    classes: ["dialog"],
    tag: "dialog",
    form: { closeOnSubmit: true },
  };

  async _renderHTML() {
    const { content = "", buttons } = this.options;
    if (!buttons?.length) throw new Error("A dialog needs at least one button");
    const preferred = buttons.find((button) => button.default) ?? buttons[0];
    const body = typeof content === "string" ? sanitise(content) : content.innerHTML;
    const form = element(markup`<form class="dialog-form standard-form" autocomplete="off">
      <div class="dialog-content standard-form">${raw(body)}</div>
      <footer class="form-footer">${buttons.map((each) => drawButton(each, each === preferred))}</footer>
    </form>`);
    form.addEventListener("submit", (event) => event.preventDefault());
    return form;
  }

  _replaceHTML(form, content) {
    content.replaceChildren(form);
    this.element.open = true;
  }

  /** A callback that returns nothing gives the button's action as the result. */
  async _onClickAction(event, target) {
    const button = this.options.buttons.find(({ action }) => action === target.dataset.action);
    if (!button) return;
    event.preventDefault();
    const result = (await button.callback?.(event, target, this)) ?? button.action;
    await this.options.submit?.(result, this);
    if (this.options.form.closeOnSubmit) await this.close();
  }

  async _onRender() {
    this.options.render?.(new Event("render"), this);
  }

  _onClose() {
    this.options.closed?.(this);
  }

  /** Dismissal resolves to null. */
  static wait({ rejectClose = false, close, submit, ...options } = {}) {
    return new Promise((resolve, reject) => {
      const dialog = new this({
        ...options,
        async submit(result) {
          await submit?.(result, dialog);
          resolve(result);
        },
        closed() {
          const result = close?.(new Event("close"), dialog);
          if (rejectClose) reject(new Error("The dialog was dismissed"));
          else resolve(result ?? null);
        },
      });
      dialog.render({ force: true }).catch(reject);
    });
  }

  static confirm({ yes = {}, no = {}, buttons = [], ...options } = {}) {
    const answers = [
      { action: "yes", label: "Yes", callback: () => true, ...yes },
      { action: "no", label: "No", default: !yes.default, callback: () => false, ...no },
    ];
    return this.wait({ position: { width: 400 }, ...options, buttons: [...answers, ...buttons] });
  }

  static prompt({ ok = {}, buttons = [], ...options } = {}) {
    const answer = { action: "ok", label: "Confirm", default: true, ...ok };
    return this.wait({ position: { width: 400 }, ...options, buttons: [answer, ...buttons] });
  }

  static input({ ok = {}, ...options } = {}) {
    const callback = (_event, button) => new FormDataExtended(button.form).object;
    return this.prompt({ ...options, ok: { callback, ...ok } });
  }
}
