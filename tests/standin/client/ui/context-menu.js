import { deprecated, v14 } from "../strict.js";
import { delegate, element, float, markup, raw } from "./dom.js";

/** Reads an entry as this generation does. An entry may carry both shapes. */
function read(entry) {
  if (v14 && entry.label) return entry;
  if (v14) deprecated("context menu entries with name, condition and callback");
  else if (!entry.name || !entry.callback) throw new Error("A v13 entry needs name and callback");
  const { name, icon, condition, callback } = entry;
  return { label: name, icon, visible: condition, onClick: (_event, li) => callback(li) };
}

/** One of the stand-in's own entries, in this generation's shape. */
export function menuEntry(label, visible, act) {
  if (v14) return { label, visible, onClick: (_event, li) => act(li) };
  return { name: label, condition: visible, callback: act };
}

function draw({ label, icon = "", onClick }, target) {
  const picture = icon.includes("<") ? raw(icon) : icon && markup`<i class="${icon}"></i>`;
  const text = game.i18n.localize(label);
  const item = element(markup`<li class="context-item">${picture}<span>${text}</span></li>`);
  item.addEventListener("click", (event) => {
    item.parentElement.remove();
    onClick(event, target);
  });
  return item;
}

/** The hook fires once, before `ready`. Conditions are tested on each opening. */
export function bindContextMenu(app, selector, hook, entries = []) {
  Hooks.callAll(hook, app, entries);
  const options = entries.map(read);
  delegate(app.element, "contextmenu", selector, (target, event) => {
    event.preventDefault();
    const shows = ({ visible = true }) =>
      typeof visible === "function" ? visible(target) : visible;
    const menu = element(markup`<menu id="context-menu"></menu>`);
    menu.append(...options.filter(shows).map((entry) => draw(entry, target)));
    if (menu.children.length) float(menu, event);
  });
}
