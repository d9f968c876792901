// Where a world's engine runs: in a daemon, or, with the standalone module, in a GM's browser.
import { MODULE } from "../core/module.js";
import { local, read, setLocal } from "../core/settings.js";

// A world records its host's id. A browser's begins with this, and a daemon's never does.
const BROWSER = "browser:";

/** @typedef {"browser" | "daemon"} HostKind */

export const isStandalone = () =>
  foundry.utils.getProperty(game.modules.get(MODULE) ?? {}, "flags.bleedout.standalone") === true;

export const ranInBrowser = () => read("world").daemon.startsWith(BROWSER);

/**
 * A world stays with the kind of host that it has. A new one takes a daemon that lets it in.
 * @param {boolean} daemonFailed @returns {HostKind}
 */
export function usualHost(daemonFailed) {
  const browser = read("world").daemon ? ranInBrowser() : daemonFailed || !local("token");
  return browser && isStandalone() ? "browser" : "daemon";
}

/** Loaded only now, so that players, and GMs with a daemon, fetch none of it. */
export async function browserHost() {
  const { BrowserHost } = await import("./browser/host.js");
  if (!local("browser")) await setLocal("browser", foundry.utils.randomID());
  return () => new BrowserHost(BROWSER + local("browser"));
}
