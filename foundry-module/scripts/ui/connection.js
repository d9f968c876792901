// The connection as the GM sees it: a light in the players list, and a dialog.
import { everyFigure } from "../actors/coverage.js";
import { inbox } from "../actors/state.js";
import { t } from "../core/i18n.js";
import { notify, warnOnce } from "../core/notices.js";
import { local, setLocal } from "../core/settings.js";
import { drawn, loadTemplates } from "../core/templates.js";
import { connection } from "../engine/connection.js";
import { hopeless } from "../engine/diagnosis.js";
import { isStandalone } from "../engine/hosts.js";
import { openForm } from "../forms/dialog.js";
import { FieldError } from "../forms/fields.js";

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
    textContent: connection.label,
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
    if (announce || troubleTold) notify("info", connection.words("nowConnected"));
    [troubleTold, waitingTold, announce] = ["", false, false];
    return;
  }
  // A blink that mends itself isn't worth interrupting a fight for.
  setTimeout(tellTrouble, announce ? 0 : BLINK_MS, status);
}

/** @param {{ standing: string, causes: string[] }} status */
function tellTrouble(status) {
  const hint = status.standing === "otherDaemon" ? [t("connection.takeOverHere")] : [];
  const words = [connection.label, ...status.causes, ...hint].join(". ").replaceAll("..", ".");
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
  if (connection.host === "browser" || local("token") || local("greeted")) return;
  await setLocal("greeted", true);
  await openConnection();
}

export async function openConnection() {
  await loadTemplates();
  const { standing, causes } = connection.status;
  const inBrowser = connection.host === "browser";
  const content = drawn("connection", {
    status: connection.label,
    good: connection.connected,
    causes,
    standalone: isStandalone(),
    inBrowser,
    otherDaemon: standing === "otherDaemon" && !inBrowser,
    address: local("address"),
    hasToken: Boolean(local("token")),
  });
  const takesOver = inBrowser && standing === "otherDaemon";
  const title = t("connection.title");
  const label = takesOver ? t("standalone.takeOver") : t("connection.connect");
  openForm({ id: "connection", title, label, content, save: connect, prepare: followChoice });
}

/** The host that the form would move the world to, or null if it would stay. @param {Loose} form */
function moveChosen({ elements }) {
  const chosen = elements.host?.value ?? "daemon";
  const elsewhere = chosen === "browser" && connection.status.standing === "otherDaemon";
  return chosen !== connection.host || elsewhere ? chosen : null;
}

/** @param {Loose} form */
function followChoice(form) {
  const { host } = form.elements;
  if (!host) return;
  host.onchange = () => {
    form.querySelector("[data-daemon]").hidden = host.value === "browser";
    form.querySelector("[data-moving]").hidden = !moveChosen(form);
  };
  host.onchange();
}

/** @param {Loose} form */
async function connect(form) {
  const moveTo = moveChosen(form);
  if (form.elements.host?.value !== "browser") await saveDaemon(form);
  [announce, troubleTold] = [true, ""];
  const { standing, causes } = await connection.reconnect(moveTo);
  // Another daemon is a choice for the GM, and the light's dialog offers it.
  if (standing === "refused" || standing === "offline") throw new Error(causes.join(" "));
}

/** @param {Loose} form */
async function saveDaemon({ elements }) {
  const address = elements.address.value.trim();
  const token = elements.token.value.trim() || local("token");
  const flaw = hopeless(address, location);
  if (flaw) throw new FieldError(t(`cause.${flaw}`, { address }), elements.address);
  if (!token) throw new FieldError(t("connection.noToken"), elements.token);
  if (elements.adopt?.checked) await connection.adoptDaemon();
  await setLocal("address", address);
  await setLocal("token", token);
}
