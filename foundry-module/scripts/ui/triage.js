// Everyone who is in danger, their chances, and the GM's controls.
import { covers, everyFigure } from "../actors/coverage.js";
import { figureAt } from "../actors/lookup.js";
import { possibleHelpers } from "../actors/rescuers.js";
import { helperOf, sheetOf } from "../actors/sheet.js";
import { inbox, kept, stateOf, withoutView } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { controlsHtml } from "../cards/controls.js";
import { listenForPresses } from "../cards/presses.js";
import { say, t } from "../core/i18n.js";
import { rulebook } from "../core/rulebook.js";
import { loadTemplates } from "../core/templates.js";
import { connection } from "../engine/connection.js";
import { openWindow, showWindow, windowCalled } from "../forms/window.js";
import { presentTurn, stepTurn } from "../turns/clock.js";
import { openConnection } from "./connection.js";
import { openFigure } from "./figure.js";
import { openParty } from "./party.js";

const URGENCY = ["dying", "unconscious", "stable", "up", "dead"];
const MOST_FORECAST = 100;

/** @type {Record<string, (data: DOMStringMap) => Promise<unknown>>} */
const PRESSES = {
  step: stepTurn,
  connection: openConnection,
  party: ({ name }) => openParty(String(name)),
  figure: async ({ figure }) => openFigure(figureAt(figure)),
};

export class TriageWindow extends windowCalled("triage", 640) {
  /** Those who were in danger stay listed while the panel is open, so that their undo does. @type {Set<string>} */
  listed = new Set();

  async _prepareContext() {
    await loadTemplates();
    const asked = [...this.listed].flatMap((uuid) => figureAt(uuid) ?? []);
    const figures = [...new Set([...everyFigure(), ...asked])].filter(
      (actor) =>
        (this.listed.has(actor.uuid) || (actor.flags.bleedout && needsTriage(actor))) &&
        covers(actor),
    );
    for (const { uuid } of figures) this.listed.add(uuid);
    const chances = await forecast(figures);
    const rows = figures.map((actor) => row(actor, chances[actor.uuid]));
    return {
      off: !rulebook(),
      trouble: !connection.connected && t(`status.${connection.status.standing}`),
      turn: presentTurn(),
      party: rulebook()?.actions.flatMap(({ name, party }) =>
        party ? [{ name, label: say(party) }] : [],
      ),
      rows: rows.sort((a, b) => URGENCY.indexOf(a.condition) - URGENCY.indexOf(b.condition)),
    };
  }

  _onRender() {
    const root = /** @type {HTMLElement} */ (this.element);
    for (const place of root.querySelectorAll(".bleedout-controls"))
      listenForPresses(/** @type {HTMLElement} */ (place));
    for (const place of root.querySelectorAll(".bleedout-tools")) {
      listenForPresses(/** @type {HTMLElement} */ (place), ({ dataset }) =>
        PRESSES[String(dataset.press)](dataset),
      );
    }
  }
}

/** @param {Figure} actor */
function needsTriage(actor) {
  const state = stateOf(actor);
  return Boolean(
    state?.view.in_danger ||
    state?.question ||
    fault(actor) ||
    (!connection.connected && inbox(actor).entries.length),
  );
}

/** @param {Figure} actor */
const fault = (actor) =>
  kept(actor).fault ?? (connection.leader?.isUnreadable(actor) ? "unreadable" : null);

/** @param {Figure[]} figures @returns {Promise<Record<string, Wire.Chances>>} */
async function forecast(figures) {
  const dying = figures.filter(
    (actor) => stateOf(actor)?.figure.condition === "dying" && !fault(actor),
  );
  if (!connection.connected || !dying.length) return {};
  const patients = dying.slice(0, MOST_FORECAST).map((actor) => ({
    state: withoutView(/** @type {State} */ (stateOf(actor))),
    sheet: sheetOf(actor),
  }));
  const helpers = [...new Set(dying.flatMap(possibleHelpers))]
    .slice(0, MOST_FORECAST)
    .map((actor) => helperOf(actor));
  // With no answer the panel shows no chances, and its banner says why.
  const reply = await connection.ask({ type: "forecast", patients, helpers }).catch(() => null);
  return reply?.chances ?? {};
}

/** @param {Figure} actor @param {Wire.Chances | undefined} chances */
function row(actor, chances) {
  const { name, img } = appearance(actor);
  const trouble = fault(actor);
  const state = trouble ? null : stateOf(actor);
  const condition = state?.figure.condition ?? "up";
  const offers = state?.view.offers ?? [];
  const actions = trouble === "newer" ? [] : (rulebook()?.actions ?? []);
  const described = (/** @type {Wire.Action} */ action) => ({
    name: action.name,
    label: say(action.label),
  });
  const rescue = offers.find((offer) => offer.aid);
  const tried = (rescue?.aid?.tried ?? [])
    .flatMap((uuid) => figureAt(uuid) ?? [])
    .map((each) => appearance(each).name);
  const waiting = inbox(actor).entries.length - Number(Boolean(state?.question));
  return {
    uuid: actor.uuid,
    card: state?.card,
    name,
    img,
    condition,
    label: t(`condition.${condition}.name`),
    standing: state?.view.standing.map((line) => say(line.text, { name })),
    notes: [
      trouble && t(trouble === "newer" ? "notice.newerState" : "notice.unreadable", { name }),
      rescue &&
        !rescue.blocked &&
        (tried.length ? t("triage.tried", { names: tried.join(", ") }) : t("triage.attemptOpen")),
      waiting > 0 && t("triage.waiting", { count: waiting }),
    ].filter(Boolean),
    chances: chances && {
      ...chances,
      aidedBy: chances.rescuer && t("triage.aided", { name: chances.rescuer }),
    },
    controls: controlsHtml(actor, { live: state, undo: state?.question ? null : state?.undo }),
    actions: actions
      .filter(
        (action) =>
          action.kind === "action" &&
          offers.some((offer) => offer.action === action.name && !offer.on_card),
      )
      .map(described),
    overrides: actions.filter((action) => action.kind === "override").map(described),
  };
}

/** @param {Figure} [actor] A figure to list, even if it is in no danger. */
export function openTriage(actor) {
  if (!game.user.isGM) return;
  showWindow("triage", TriageWindow, ({ listed }) => actor?.uuid && listed.add(actor.uuid));
}

export const redrawTriage = () => void openWindow("triage")?.render();
