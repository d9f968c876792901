// The connection as the GM sees it: a light in the players list, and a dialog.
import { everyFigure } from "../actors/coverage.js";
import { inbox } from "../actors/state.js";
import { t } from "../core/i18n.js";
import { notify, warnOnce } from "../core/notices.js";
import { pause } from "../core/pause.js";
import { local, setLocal } from "../core/settings.js";
import { drawn, loadTemplates } from "../core/templates.js";
import { connection } from "../link/connection.js";
import { hopeless } from "../link/diagnosis.js";
import { isStandalone } from "../link/hosts.js";
import { probe } from "../link/probe.js";
import { openForm } from "../forms/dialog.js";
import { FieldError } from "../forms/fields.js";
import { replaceHtml } from "../forms/redraw.js";

/** @import { Login } from "../link/probe.js" */

const LONG_INBOX = 100;
const BLINK_MS = 2000;
let troubleTold = "";
let waitingTold = false;
let announce = false;
let presses = 0;
/** The dialog's form, which may have been closed. @type {Loose} */
let dialog = null;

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
  redrawDialog();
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
  openForm({
    id: "connection",
    title: t("connection.title"),
    content: `<div data-connection>${dialogHtml()}</div>`,
    save: connect,
    prepare(form) {
      dialog = form;
      form.onchange = () => followChoice(form);
      redrawDialog();
      dialog.elements.token.focus();
    },
  });
}

function dialogHtml() {
  const { standing, causes } = connection.status;
  const inBrowser = connection.home === "browser";
  return drawn("connection", {
    status: connection.label,
    good: connection.connected,
    causes,
    standalone: isStandalone(),
    inBrowser,
    otherDaemon: standing === "otherDaemon" && !inBrowser,
    address: local("address"),
    hasToken: Boolean(local("token")),
  });
}

function redrawDialog() {
  if (!dialog?.isConnected) return;
  replaceHtml(dialog.querySelector("[data-connection]"), dialogHtml());
  const takesOver = connection.home === "browser" && connection.status.standing === "otherDaemon";
  const label = t(takesOver ? "standalone.takeOver" : "connection.connect");
  dialog.querySelector("[data-action=ok]").textContent = label;
  followChoice(dialog);
}

/** The host that the form would move the world to, or null if it would stay. @param {Loose} form */
function moveChosen({ elements }) {
  const chosen = elements.host?.value ?? "daemon";
  const elsewhere = chosen === "browser" && connection.status.standing === "otherDaemon";
  return chosen !== connection.home || elsewhere ? chosen : null;
}

/** @param {Loose} form */
function followChoice(form) {
  const { host } = form.elements;
  if (!host) return;
  form.querySelector("[data-daemon]").hidden = host.value === "browser";
  form.querySelector("[data-moving]").hidden = !moveChosen(form);
}

/** @param {Loose} form */
async function connect(form) {
  presses++;
  const moveTo = moveChosen(form);
  if (form.elements.host?.value !== "browser") await saveDaemon(form);
  [announce, troubleTold] = [true, ""];
  const { standing, causes } = await connection.reconnect(moveTo);
  // Another daemon is a choice for the GM, and the light's dialog offers it.
  if (standing === "refused" || standing === "offline") throw new Error(causes.join(" "));
}

/** @param {Loose} form @returns {Login} */
const loginIn = ({ elements: { address, token } }) => ({
  address: address.value.trim(),
  token: token.value.trim() || local("token"),
});

/** An address and a token are replaced only by ones that a daemon has accepted. @param {Loose} form */
async function saveDaemon(form) {
  const [login, { elements }] = [loginIn(form), form];
  const [{ address, token }, adopts] = [login, elements.adopt?.checked];
  const flaw = hopeless(address, location);
  if (flaw) throw new FieldError(t(`cause.${flaw}`, { address }), elements.address);
  if (!token) throw new FieldError(t("connection.noToken"), elements.token);
  const { answer, why } = await probe(login);
  const nothingToLose = !local("token") && connection.home === "daemon" && answer !== "token";
  if (answer === "welcome" || nothingToLose) {
    if (adopts) await connection.adoptDaemon();
    await setLocal("address", address);
    await setLocal("token", token);
  }
  if (answer === "welcome") return;
  if (nothingToLose) await connection.open();
  if (!answer) void connectOnceAnswered(form, login);
  const differs = local("token") && (token !== local("token") || address !== local("address"));
  throw new Error(differs ? `${why} ${t("connection.oldKept")}` : why);
}

/** Press Connect again when the daemon is there, unless the GM has moved on. @param {Loose} form @param {Login} login */
async function connectOnceAnswered(form, login) {
  const press = presses;
  const wanted = () =>
    form.isConnected &&
    press === presses &&
    form.elements.host?.value !== "browser" &&
    JSON.stringify(loginIn(form)) === JSON.stringify(login);
  do await pause(BLINK_MS);
  while (wanted() && !(await probe(login)).answer);
  if (wanted()) form.querySelector("[data-action=ok]").click();
}
