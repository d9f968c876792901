import { t } from "../core/i18n.js";
import { causeOf } from "../core/notices.js";
import { rulesetId } from "../core/rulebook.js";
import { connection, moduleVersion } from "../engine/connection.js";
import { adapter } from "../systems/current.js";
import { expect, NotChecked } from "./expect.js";
import { FOUNDRY_CHECKS } from "./foundry-checks.js";
import { ROUND_TRIP } from "./round-trip.js";
import { leftovers, makeScratch, removeScratch } from "./scratch.js";

/** The report holds no token, address or name from the world. */
export async function selfTest() {
  /** @type {string[]} */
  const lines = [];
  let failures = 0;
  /** @param {string} name @param {() => Promise<string | void>} run */
  async function check(name, run) {
    const line = (/** @type {string} */ mark, /** @type {string | void} */ note) =>
      lines.push(`${mark}  ${t(`selfTest.check.${name}`)}${note ? `: ${note}` : ""}`);
    try {
      line("ok  ", await run());
    } catch (error) {
      failures += Number(!(error instanceof NotChecked));
      line(error instanceof NotChecked ? "n/a " : "FAIL", causeOf(error));
    }
  }
  await check("scratch", async () => {
    await removeScratch();
    const scratch = await makeScratch();
    for (const [name, run] of Object.entries({ ...FOUNDRY_CHECKS, ...ROUND_TRIP }))
      await check(name, () => run(scratch));
  });
  await check("cleanup", async () => {
    await removeScratch();
    expect(leftovers().length, 0);
  });
  return {
    failures,
    reachedDaemon: connection.connected && Boolean(rulesetId()),
    report: [...surroundings(), "", ...lines].join("\n"),
  };
}

const surroundings = () => [
  `Bleedout ${moduleVersion()}, daemon ${connection.welcome?.version ?? "-"} (${connection.status.standing}), rules ${rulesetId() ?? "off"}`,
  `Foundry ${game.version}, ${game.system.id} ${game.system.version}, adapter ${adapter().id}`,
  `Modules: ${game.modules
    .filter(({ active }) => active)
    .map(({ id, version }) => `${id} ${version}`)
    .join(", ")}`,
  `${location.protocol} ${navigator.userAgent}`,
];
