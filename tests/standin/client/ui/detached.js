/** v14's detached windows. The main window's scripts run them, but each has its own document. */

export const windows = new Map();

export function openDetached(app) {
  const opened = window.open("", app.id, "popup,width=500,height=700");
  const { head, body } = opened.document;
  const base = Object.assign(document.createElement("base"), { href: document.baseURI });
  const styles = document.querySelectorAll("style, link[rel=stylesheet]");
  head.append(base, ...[...styles].map((each) => each.cloneNode(true)));
  body.className = document.body.className;
  windows.set(app.id, { window: opened, applications: new Map([[app.id, app]]) });
  addEventListener("pagehide", () => opened.close());
  opened.addEventListener("pagehide", () => {
    windows.delete(app.id);
    Hooks.callAll("closeDetachedWindow", app.id, opened);
    app.close();
  });
  Hooks.callAll("openDetachedWindow", app.id, opened);
  body.append(app.element);
}
