import { escaped, t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { openForm } from "../forms/dialog.js";

let running = false;

export async function openSelfTest() {
  if (running) return;
  notify("info", t("selfTest.running"));
  running = true;
  const { failures, report, reachedDaemon } = await import("../self-test/run.js")
    .then(({ selfTest }) => selfTest())
    .finally(() => (running = false));
  const verdict = failures
    ? t("selfTest.failed", { count: failures })
    : t(reachedDaemon ? "selfTest.passed" : "selfTest.passedInPart");
  const content = `<p class="${failures ? "bad" : "good"}">${escaped(verdict)}</p><pre class="report">${escaped(report)}</pre>`;
  openForm({
    id: foundry.utils.randomID(),
    title: t("selfTest.title"),
    label: t("selfTest.copy"),
    content,
    save(form) {
      // Over plain http there is no navigator.clipboard, but this works everywhere.
      const page = form.ownerDocument;
      page
        .getSelection()
        ?.selectAllChildren(/** @type {Element} */ (form.querySelector(".report")));
      const ok = page.execCommand("copy");
      return { ok, message: t(ok ? "selfTest.copied" : "selfTest.copyByHand") };
    },
  });
}
