// The report is for sending to a stranger, so it holds no token, address or name from the world.
import { rulesetId } from "../core/ruleset.js";
import { local } from "../core/settings.js";
import { connection, moduleVersion } from "../link/connection.js";
import { adapter } from "../sheets/current.js";
import { NAME } from "./scratch.js";

const engine = () =>
  connection.host === "browser"
    ? "engine in this browser"
    : `daemon ${connection.welcome?.version ?? "-"}`;

export const surroundings = () => [
  `Bleedout ${moduleVersion()}, ${engine()} (${connection.status.standing}), rules ${rulesetId() ?? "off"}`,
  `Foundry ${game.version}, ${game.system.id} ${game.system.version}, adapter ${adapter().id}`,
  `Modules: ${game.modules
    .filter(({ active }) => active)
    .map(({ id, version }) => `${id} ${version}`)
    .join(", ")}`,
  `${location.protocol} ${navigator.userAgent}, window ${innerWidth} by ${innerHeight}`,
];

/** An error from Foundry or another module may name anything. @param {string} cause */
export function anonymous(cause) {
  const { users, actors, scenes, world } = /** @type {Loose} */ (game);
  const tokens = scenes.contents.flatMap((/** @type {Loose} */ scene) => scene.tokens.contents);
  const names = [...users, ...actors, ...scenes, ...tokens].map(({ name }) => name);
  const secrets = [local("token"), location.hostname, world.id, world.title, ...names]
    .filter((each) => each && each !== NAME)
    .sort((a, b) => b.length - a.length)
    .map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const secret = new RegExp(`\\w+://\\S+|(?<!\\w)(${secrets.join("|")})(?!\\w)`, "g");
  return cause.replace(secret, "…");
}
