import { escaped, t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { askInDialog } from "../forms/dialog.js";
import { selfTest } from "../self-test/run.js";

let running = false;

export async function openSelfTest() {
  notify("info", t("selfTest.running"));
  if (running) return;
  running = true;
  const { failures, report } = await selfTest().finally(() => (running = false));
  const verdict = failures ? t("selfTest.failed", { count: failures }) : t("selfTest.passed");
  const content = `<p class="${failures ? "bad" : "good"}">${escaped(verdict)}</p><pre class="report">${escaped(report)}</pre>`;
  if (!(await askInDialog(t("selfTest.title"), content, () => true, t("selfTest.copy")))) return;
  await game.clipboard.copyPlainText(report);
  notify("info", t("selfTest.copied"));
}
