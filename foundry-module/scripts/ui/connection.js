// The connection as the GM sees it: a light in the players list, and a dialog.
import { everyFigure } from "../actors/coverage.js";
import { inbox } from "../actors/state.js";
import { t } from "../core/i18n.js";
import { notify, warnOnce } from "../core/notices.js";
import { local, setLocal } from "../core/settings.js";
import { drawn, loadTemplates } from "../core/templates.js";
import { connection } from "../engine/connection.js";
import { askInDialog } from "../forms/dialog.js";

const LONG_INBOX = 100;
const BLINK_MS = 2000;
let troubleTold = "";
let waitingTold = false;
let announce = false;

/** @param {HTMLElement} players */
export function drawLight(players) {
  players.querySelector(".bleedout-light")?.remove();
  if (!game.user.isGM) return;
  const { standing, causes } = connection.status;
  const light = Object.assign(document.createElement("button"), {
    type: "button",
    className: `bleedout-light ${connection.connected ? "good" : "bad"}`,
    textContent: t(`status.${standing}`),
    title: causes.join("\n"),
    onclick: openConnection,
  });
  light.dataset.standing = standing;
  players.append(light);
}

export function showStatus() {
  ui.players?.render();
  const { status } = connection;
  if (connection.connected) {
    if (announce || troubleTold) notify("info", t("status.nowConnected"));
    [troubleTold, waitingTold, announce] = ["", false, false];
    return;
  }
  // A blink that mends itself isn't worth interrupting a fight for.
  setTimeout(tellTrouble, announce ? 0 : BLINK_MS, status);
}

/** @param {{ standing: string, causes: string[] }} status */
function tellTrouble(status) {
  const words = [t(`status.${status.standing}`), ...status.causes].join(". ").replaceAll("..", ".");
  if (status !== connection.status || !status.causes.length || words === troubleTold) return;
  troubleTold = words;
  notify("warn", words);
}

/** @param {Figure} actor */
export function warnOfWaitingBlows(actor) {
  if (!game.user.isGM || !actor.flags.bleedout?.inbox) return;
  const waiting = inbox(actor).entries.length;
  if (waiting >= LONG_INBOX)
    warnOnce(t("notice.longInbox", { name: actor.name, count: LONG_INBOX }));
  if (!waiting || connection.status.standing !== "offline") return;
  connection.hurry();
  if (!waitingTold) notify("warn", t("notice.blowKept"));
  waitingTold = true;
}

export async function greet() {
  everyFigure().forEach(warnOfWaitingBlows);
  if (local("token") || local("greeted")) return;
  await setLocal("greeted", true);
  await openConnection();
}

export async function openConnection() {
  await loadTemplates();
  const { standing, causes } = connection.status;
  const content = drawn("connection", {
    status: t(`status.${standing}`),
    good: connection.connected,
    causes,
    otherDaemon: standing === "otherDaemon",
    address: local("address"),
    hasToken: Boolean(local("token")),
  });
  /** @param {Loose} form */
  const readForm = ({ elements }) => ({
    address: elements.address.value.trim(),
    token: elements.token.value.trim() || local("token"),
    adopt: Boolean(elements.adopt?.checked),
  });
  const given = await askInDialog(
    t("connection.title"),
    content,
    readForm,
    t("connection.connect"),
  );
  if (!given) return;
  if (given.adopt) await connection.adoptDaemon();
  await setLocal("address", given.address);
  await setLocal("token", given.token);
  [announce, troubleTold] = [true, ""];
  connection.status = { standing: "unset", causes: [] };
  await connection.open();
}
