/** Renders an application from its `static PARTS`, one template each. */

import { loadTemplates, renderTemplate } from "../templates.js";
import { parse } from "./dom.js";

function rootOf(id, { classes = [] }, html) {
  const roots = parse(html);
  if (roots.length !== 1) throw new Error(`The part "${id}" must render a single HTML element`);
  roots[0].dataset.applicationPart = id;
  roots[0].classList.add(...classes);
  return roots[0];
}

/** Focus survives a redraw. What was typed and not saved doesn't. */
function replacePart(old, part) {
  const focused = old.querySelector(":focus[name]")?.name;
  old.replaceWith(part);
  if (focused) part.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
}

export const HandlebarsApplicationMixin = (Base) =>
  class HandlebarsApplication extends Base {
    static PARTS = {};

    async _preparePartContext(_partId, context) {
      return context;
    }

    _attachPartListeners() {}

    async _renderHTML(context, options) {
      const rendered = {};
      for (const id of options.parts ?? Object.keys(this.constructor.PARTS)) {
        const part = this.constructor.PARTS[id];
        await loadTemplates(part.templates ?? []);
        const partContext = await this._preparePartContext(id, context, options);
        rendered[id] = rootOf(id, part, await renderTemplate(part.template, partContext));
      }
      return rendered;
    }

    _replaceHTML(rendered, content, options) {
      for (const [id, part] of Object.entries(rendered)) {
        const old = content.querySelector(`[data-application-part="${id}"]`);
        if (old) replacePart(old, part);
        else content.append(part);
        this._attachPartListeners(id, part, options);
      }
    }
  };
