/** A D&D 5e sheet: hit points, which take "+3" and "-12" as sums, and what there is to press. */

import { ApplicationV2, instances } from "../ui/application.js";
import { element, markup } from "../ui/dom.js";

const VALUE = "system.attributes.hp.value";
const INSPIRATION = "system.attributes.inspiration";

/** Core's base class, whose name gives the render hook its own. */
class ActorSheetV2 extends ApplicationV2 {
  get document() {
    return fromUuidSync(this.options.actorUuid);
  }
}

/** A sheet cleans its form against the schema before it updates. */
function submit({ target }, form) {
  if (target?.name === "target") return undefined;
  return this.document.update({ [VALUE]: Math.max(0, Number(form.elements[VALUE].value)) });
}

const itemOf = (sheet, button) => sheet.document.items.get(button.closest("li").dataset.itemId);

const actions = {
  deathSave(event) {
    return this.document.rollDeathSave({ event, legacy: false });
  },
  toggleInspiration() {
    return this.document.update({ [INSPIRATION]: !this.document.system.attributes.inspiration });
  },
  use(_event, button) {
    const target = canvas.scene.tokens.get(this.form.elements.target.value);
    return itemOf(this, button).use({ targets: target ? [target.actor] : [] });
  },
  toggleEffect(_event, button) {
    const effect = fromUuidSync(button.dataset.uuid);
    return effect.update({ disabled: !effect.disabled });
  },
};

function drawItem({ id, name, system: { uses } }) {
  return markup`<li data-item-id="${id}"><button type="button" data-action="use">${name}
    ${uses.max && `${uses.value}/${uses.max}`}</button></li>`;
}

function drawEffect({ uuid, name, disabled }) {
  return markup`<li><button type="button" data-action="toggleEffect" data-uuid="${uuid}">
    ${name}: ${disabled ? "off" : "on"}</button></li>`;
}

/** The list of targets stands in for targeting a token. */
function drawButtons({ system, items, effects }) {
  const { death, inspiration } = system.attributes;
  const carried = items.contents.flatMap((item) => item.effects.filter((each) => each.transfer));
  const tokens = canvas.scene.tokens.map(({ id, name }) => markup`<option value="${id}">${name}`);
  return element(markup`<div>
    <button type="button" data-action="deathSave">
      Death Save: ${death.success} passed, ${death.failure} failed</button>
    <button type="button" data-action="toggleInspiration">
      Inspiration: ${inspiration ? "yes" : "no"}</button>
    <label>Target <select name="target"><option value="">No one${tokens}</select></label>
    <ul>${items.filter((item) => item.system.activities).map(drawItem)}</ul>
    <ul>${[...effects, ...carried].map(drawEffect)}</ul></div>`);
}

export class CharacterActorSheet extends ActorSheetV2 {
  static DEFAULT_OPTIONS = {
    tag: "form",
    classes: ["sheet", "actor"],
    window: { title: "Character" },
    form: { handler: submit, submitOnChange: true },
    actions,
  };

  async _renderHTML() {
    const hp = () => this.document.system.attributes.hp;
    const input = element(markup`<input type="text" name="${VALUE}" value="${hp().value}">`);
    input.addEventListener("change", () => {
      const typed = Number(input.value.replace(/^=/, ""));
      const wanted = /^[+-]/.test(input.value) ? hp().value + typed : typed;
      input.value = Math.min(wanted, hp().effectiveMax);
    });
    return [input, drawButtons(this.document)];
  }

  _replaceHTML(parts, content) {
    content.replaceChildren(...parts);
  }
}

/** An open sheet follows its actor. */
export function startSheets() {
  const redraw = () => {
    for (const app of instances.values()) if (app instanceof CharacterActorSheet) app.render();
  };
  const effects = ["create", "update", "delete"].map((step) => `${step}ActiveEffect`);
  for (const hook of ["updateActor", "updateItem", ...effects]) Hooks.on(hook, redraw);
}
