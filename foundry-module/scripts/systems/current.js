import { t } from "../core/i18n.js";
import { causeOf, notify, warnOnce } from "../core/notices.js";
import { read, write } from "../core/settings.js";
import { Generic, guessPaths } from "./generic.js";
import { ADAPTERS } from "./known.js";

/** @type {import("./adapter.js").Adapter | undefined} */
let current;
/** Why the system's own adapter isn't in use. @type {string | undefined} */
let misfit;

export function adapter() {
  if (!current) throw new Error("Bleedout isn't set up yet.");
  return current;
}

export const hasAdapter = () => current !== undefined;

/** A score that was never in the form is guessed. One that the GM left empty stays empty. */
export function paths() {
  const [guessed, saved] = [guessPaths(), read("sheet").paths];
  return saved ? { ...saved, scores: { ...guessed.scores, ...saved.scores } } : guessed;
}

/** @param {import("./adapter.js").Covers} covers @param {import("./adapter.js").SheetButtons} [buttons] */
export function chooseAdapter(covers, buttons) {
  /** @param {import("./adapter.js").Adapter} chosen */
  const install = (chosen) => {
    current = chosen;
    if (buttons) chosen.buttons = buttons;
    // Wrappers can't be taken off again, so those of an adapter that failed cover no one.
    chosen.install((actor) => current === chosen && covers(actor));
  };
  const Own = ADAPTERS[game.system.id];
  try {
    if (Own) return install(checked(new Own()));
  } catch (error) {
    misfit = causeOf(error);
  }
  install(new Generic(paths()));
}

/** @param {import("./adapter.js").Adapter} own */
function checked(own) {
  const actors = /** @type {Figure[]} */ (/** @type {Loose} */ (game.actors.contents));
  const party = actors.filter((actor) => actor.hasPlayerOwner);
  const typed = party.filter((actor) => own.actorTypes.includes(actor.type));
  const odd = typed.find((actor) => !own.fits(actor));
  if (odd) throw new Error(t("notice.misfitActor", { name: odd.name }));
  return own;
}

export function refreshPaths() {
  if (current instanceof Generic) current.use(paths());
}

/** Tell the GM what they must know of their game system. */
export async function adviseGM() {
  if (misfit) warnOnce(t("notice.misfit", { system: game.system.title, cause: misfit }));
  const { advice } = read("told");
  const news = adapter()
    .advice()
    .filter((key) => !advice.includes(key));
  for (const key of news) notify("warn", t(`advice.${key}`), true);
  if (news.length) await write("told", { advice: [...advice, ...news] });
}
