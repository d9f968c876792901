// The leader's writes to the chat log.
import { figureAt } from "../actors/lookup.js";
import { appearance } from "../actors/tokens.js";
import { escaped, t } from "../core/i18n.js";
import { cardId } from "../core/ids.js";
import { actionCalled, keptSecret } from "../core/rulebook.js";
import { FORMAT, read } from "../core/settings.js";
import { loadTemplates } from "../core/templates.js";
import { cardHtml, dataOn } from "./data.js";
import { unenrichable } from "./row-text.js";

const MOST_ROLLS_THROWN = 4;

/** @param {Figure} actor @param {Wire.Result} result */
export async function postCard(actor, result) {
  const { card, state, view } = result;
  if (!card) return;
  await loadTemplates();
  const { token, img } = appearance(actor);
  const secretCountdown = read("rules").secrecy === "countdown";
  const offers = state.question ? [] : view.offers.filter((offer) => offer.on_card);
  /** @type {import("./data.js").CardData} */
  const data = {
    ...card,
    uuid: actor.uuid,
    revision: state.revision,
    img,
    condition: state.figure.condition,
    standing: state.question ? [] : view.standing,
    offered: offers.flatMap((offer) => actionCalled(offer.action)?.label ?? []),
    secretCountdown,
  };
  // A question's dice are thrown on the card that follows its answer.
  const thrown = state.question
    ? []
    : card.lines.filter((line) => !(line.countdown && secretCountdown));
  await post(cardId(state.revision), audience(actor, result), {
    content: unenrichable(cardHtml(data, { seesCountdown: !secretCountdown })),
    speaker: { alias: card.name, scene: token?.parent.id ?? null, token: token?.id ?? null },
    rolls: thrown
      .flatMap(({ roll }) => (roll && !roll.physical ? [foundryRoll(roll)] : []))
      .slice(-MOST_ROLLS_THROWN),
    flags: {
      bleedout: {
        card: JSON.stringify({ format: FORMAT, ...data }),
        ...(state.question && { asks: true }),
        ...(result.strike && { strikes: result.strike }),
      },
    },
  });
}

/** @param {Wire.Roll} roll */
function foundryRoll({ faces, sides }) {
  const results = faces.map((result) => ({ result, active: true }));
  return Roll.fromTerms([
    new foundry.dice.terms.Die({ number: faces.length, faces: sides, results }),
  ]);
}

const gms = () => game.users.filter((user) => user.isGM).map(({ id }) => String(id));

/** Whom to whisper to; no one means everyone. @param {Figure} actor @param {Wire.Result} result */
function audience(actor, { card, state, helper }) {
  const helping = figureAt(helper?.uuid ?? state.question?.helper);
  const hidden = appearance(actor).hidden || (helping && appearance(helping).hidden);
  if (hidden || keptSecret() || state.question?.question.to === "gm") return gms();
  if (!card?.private) return [];
  return game.users
    .filter((user) => actor.testUserPermission(user, "OWNER"))
    .map(({ id }) => String(id));
}

/** @param {string} _id @param {string[]} whisper @param {object} data */
async function post(_id, whisper, data) {
  // Foundry may replace a message that has the same id, or refuse it.
  if (game.messages.has(_id)) return;
  // Without a mode, a message with rolls takes whichever the GM has selected.
  const mode =
    game.release.generation < 14 ? { rollMode: "publicroll" } : { messageMode: "public" };
  await /** @type {Loose} */ (ChatMessage).create(
    { _id, whisper, ...data },
    { keepId: true, ...(whisper.length ? {} : mode) },
  );
}

/** @param {string} revision */
export async function strikeCard(revision) {
  await /** @type {Loose} */ (game.messages.get(cardId(revision)))?.update({
    "flags.bleedout.struck": true,
  });
}

/** A player can name any message in their own flags, so only this figure's question is deleted. @param {Figure} actor @param {string} revision */
export async function retireCard(actor, revision) {
  const message = /** @type {Loose} */ (game.messages.get(cardId(revision)));
  if (message?.flags.bleedout?.asks && dataOn(message, "card")?.uuid === actor.uuid)
    await message.delete();
}

/** @param {unknown} message @returns {Backlog | null} */
export const catchUpOn = (message) => dataOn(message, "catchUp");

/** @param {string} id @param {Backlog} backlog */
export const postCatchUp = (id, backlog) =>
  post(id, gms(), {
    content: `<p>${escaped(t("catchUp.title"))}</p>`,
    speaker: { alias: "Bleedout" },
    flags: { bleedout: { catchUp: JSON.stringify({ format: FORMAT, ...backlog }) } },
  });
