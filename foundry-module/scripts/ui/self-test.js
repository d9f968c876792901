import { escaped, t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { openForm } from "../forms/dialog.js";
import { selfTest } from "../self-test/run.js";

let running = false;

export async function openSelfTest() {
  if (running) return;
  notify("info", t("selfTest.running"));
  running = true;
  const { failures, report, reachedDaemon } = await selfTest().finally(() => (running = false));
  const verdict = failures
    ? t("selfTest.failed", { count: failures })
    : t(reachedDaemon ? "selfTest.passed" : "selfTest.passedInPart");
  const content = `<p class="${failures ? "bad" : "good"}">${escaped(verdict)}</p><pre class="report">${escaped(report)}</pre>`;
  openForm({
    id: foundry.utils.randomID(),
    title: t("selfTest.title"),
    label: t("selfTest.copy"),
    content,
    async save() {
      await game.clipboard.copyPlainText(report);
      notify("info", t("selfTest.copied"));
    },
  });
}
