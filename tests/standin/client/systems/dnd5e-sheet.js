/** The hit point field of a D&D 5e sheet, which takes "+3" and "-12" as sums. */

import { ApplicationV2 } from "../ui/application.js";
import { element, markup } from "../ui/dom.js";

const VALUE = "system.attributes.hp.value";

/** Core's base class, whose name gives the render hook its own. */
class ActorSheetV2 extends ApplicationV2 {
  get document() {
    return fromUuidSync(this.options.actorUuid);
  }
}

/** A sheet cleans its form against the schema before it updates. */
function submit(_event, form) {
  return this.document.update({ [VALUE]: Math.max(0, Number(form.elements[VALUE].value)) });
}

export class CharacterActorSheet extends ActorSheetV2 {
  static DEFAULT_OPTIONS = {
    tag: "form",
    classes: ["sheet", "actor"],
    window: { title: "Character" },
    form: { handler: submit, submitOnChange: true },
  };

  async _renderHTML() {
    const hp = () => this.document.system.attributes.hp;
    const input = element(markup`<input type="text" name="${VALUE}" value="${hp().value}">`);
    input.addEventListener("change", () => {
      const typed = Number(input.value.replace(/^=/, ""));
      const wanted = /^[+-]/.test(input.value) ? hp().value + typed : typed;
      input.value = Math.min(wanted, hp().effectiveMax);
    });
    return input;
  }

  _replaceHTML(input, content) {
    content.replaceChildren(input);
  }
}
