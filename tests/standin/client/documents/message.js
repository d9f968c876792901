import { Roll } from "../dice.js";
import { rollInline } from "../enrich.js";
import { sanitise } from "../sanitise.js";
import { deprecated, v14 } from "../strict.js";
import { drawMessage } from "../ui/chat.js";
import { Document, LEVELS } from "./document.js";

const ROLL_MODES = { publicroll: "public", gmroll: "gm", blindroll: "blind", selfroll: "self" };
const MESSAGE_MODES = ["public", "gm", "blind", "self", "ic"];

function serialise(roll) {
  const data = typeof roll === "string" ? JSON.parse(roll) : (roll.toJSON?.() ?? roll);
  if (!data.evaluated) throw new Error("A chat message takes only evaluated rolls");
  return JSON.stringify(data);
}

/** Each generation reads its own option. v13 silently ignores v14's. */
function modeIn(options) {
  if (v14 && options.rollMode) deprecated("the rollMode option; use messageMode");
  return (v14 && options.messageMode) || ROLL_MODES[options.rollMode] || options.rollMode;
}

function selectedMode() {
  if (v14) return game.settings.get("core", "messageMode");
  return ROLL_MODES[game.settings.get("core", "rollMode")];
}

/** A public mode clears `whisper`, even one that the caller gave. */
function audience(mode, whisper) {
  if (!MESSAGE_MODES.includes(mode)) throw new Error(`"${mode}" is not a chat mode`);
  if (mode === "self") return { whisper: [game.user.id], blind: false };
  if (mode === "public" || mode === "ic") return { whisper: [], blind: false };
  const gms = ChatMessage.getWhisperRecipients("GM").map((user) => user.id);
  return { whisper: whisper.length ? whisper : gms, blind: mode === "blind" };
}

export class ChatMessage extends Document {
  static documentName = "ChatMessage";
  static fields = {
    type: "base",
    system: {},
    style: 0,
    author: null,
    timestamp: null,
    content: "",
    flavor: "",
    speaker: { scene: null, actor: null, token: null },
    whisper: [],
    blind: false,
    rolls: [],
    sound: null,
  };
  static absent = ["_dice3danimating"];

  static _clean(data, options = {}) {
    const cleaned = super._clean(data, options);
    for (const key of ["content", "flavor"])
      if (cleaned[key]) cleaned[key] = sanitise(cleaned[key]);
    if (cleaned.rolls) cleaned.rolls = cleaned.rolls.map(serialise);
    if (cleaned.whisper) cleaned.whisper = cleaned.whisper.map((user) => user.id ?? user);
    if (options.partial) return cleaned;
    cleaned.author = cleaned.author?.id ?? cleaned.author ?? game.user.id;
    cleaned.timestamp ??= Date.now();
    return cleaned;
  }

  static getWhisperRecipients(name) {
    if (["GM", "DM"].includes(name.toUpperCase())) return game.users.filter((user) => user.isGM);
    if (name.toLowerCase() === "players") return game.users.players;
    return game.users.filter((user) => user.name.toLowerCase() === name.toLowerCase());
  }

  /** With no token to go by, the alias is the actor's own name. */
  static getSpeaker({ actor, token, alias } = {}) {
    const drawn = token ?? (actor ? actor.getActiveTokens()[0] : canvas.tokens.controlled[0]);
    const speaking = drawn && "document" in drawn ? drawn.document : drawn;
    return {
      scene: (speaking?.parent ?? canvas.scene)?.id ?? null,
      token: speaking?.id ?? null,
      actor: speaking?.actorId ?? actor?.id ?? null,
      alias: alias ?? speaking?.name ?? actor?.name ?? game.user.name,
    };
  }

  async _preCreate(data, options) {
    if (data.content?.includes("[["))
      this.updateSource({ content: await rollInline(data.content) });
    if (this.isRoll && !("sound" in data)) this.updateSource({ sound: CONFIG.sounds.dice });
    const inherits = this.isRoll && !this.whisper.length;
    const mode = modeIn(options) ?? (inherits ? selectedMode() : null);
    if (mode) this.updateSource(audience(mode, this.whisper));
  }

  prepareDerivedData() {
    this.rolls = this._source.rolls.map((text) => Roll.fromData(JSON.parse(text)));
  }

  get author() {
    return game.users.get(this._source.author) ?? null;
  }

  get alias() {
    return this.speaker.alias ?? this.author?.name ?? "";
  }

  get speakerActor() {
    const { scene, token, actor } = this.speaker;
    return game.scenes.get(scene)?.tokens.get(token)?.actor ?? game.actors.get(actor) ?? null;
  }

  get isAuthor() {
    return this.author === game.user;
  }

  get isRoll() {
    return this.rolls.length > 0;
  }

  /** Everyone sees that dice were rolled, even in a whisper. */
  get visible() {
    return this.isRoll || this.isAuthor || this._addressedHere;
  }

  get isContentVisible() {
    if (!this.isRoll) return this.visible;
    return this._addressedHere || (this.isAuthor && !this.blind);
  }

  get _addressedHere() {
    return !this.whisper.length || this.whisper.includes(game.user.id);
  }

  getUserLevel(user) {
    return user === this.author ? LEVELS.OWNER : LEVELS.OBSERVER;
  }

  async renderHTML() {
    return drawMessage(this);
  }

  _onCreate() {
    ui.chat.updateMessage(this, { notify: true });
  }

  _onUpdate() {
    ui.chat.updateMessage(this);
  }

  _onDelete() {
    ui.chat.updateMessage(this);
  }
}
