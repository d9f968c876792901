import { templatePath } from "../core/templates.js";
import { keepingEdits } from "./redraw.js";

const { ApplicationV2, HandlebarsApplicationMixin } = foundry.applications.api;

/**
 * A window of ours, drawn from the template of the same name.
 * @param {string} name @param {number} width @returns {Loose}
 */
export function windowCalled(name, width) {
  const Base = /** @type {Loose} */ (HandlebarsApplicationMixin(ApplicationV2));
  return class extends Base {
    static DEFAULT_OPTIONS = {
      id: `bleedout-${name}`,
      classes: ["bleedout"],
      window: { title: `BLEEDOUT.${name}.title`, resizable: true },
      position: { width },
    };
    static PARTS = { body: { template: templatePath(name) } };

    /** @param {unknown} parts @param {HTMLElement} content @param {unknown} options */
    _replaceHTML(parts, content, options) {
      keepingEdits(content, () => super._replaceHTML(parts, content, options));
    }
  };
}

/** @param {string} name @returns {Loose} */
export const openWindow = (name) => foundry.applications.instances.get(`bleedout-${name}`);

/** @type {Map<string, Loose>} */
const opening = new Map();

/**
 * Show a window of which there is only ever one, even if it is asked for twice before it is drawn.
 * @param {string} name @param {Loose} Window @param {(window: Loose) => void} [prepare]
 */
export function showWindow(name, Window, prepare) {
  const window = openWindow(name) ?? opening.get(name) ?? new Window();
  opening.set(name, window);
  prepare?.(window);
  window.render({ force: true }).finally(() => opening.delete(name));
}

/** Foundry's settings list wants a window class, even for what is only a dialog. @param {() => unknown} open */
export function launcher(open) {
  return class extends /** @type {Loose} */ (ApplicationV2) {
    async render() {
      await open();
      return this;
    }
  };
}
