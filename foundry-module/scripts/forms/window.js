import { templatePath } from "../core/templates.js";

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
    static PARTS = { body: { template: templatePath(name), scrollable: [""] } };
  };
}

/** @param {string} name @returns {Loose} */
export const openWindow = (name) => foundry.applications.instances.get(`bleedout-${name}`);

/** Foundry's settings list wants a window class, even for what is only a dialog. @param {() => unknown} open */
export function launcher(open) {
  return class extends /** @type {Loose} */ (ApplicationV2) {
    async render() {
      await open();
      return this;
    }
  };
}
