/** The sidebar, which closes and shows one tab at a time, and the theme. */

import { strict } from "../strict.js";
import { $, delegate } from "./dom.js";

// Not Foundry's: it lets a test reload with the sidebar as it was.
const KEPT = "standin.sidebar";

function draw() {
  const showing = sidebar.expanded ? sidebar.tabGroups.primary : "closed";
  localStorage.setItem(KEPT, JSON.stringify(showing));
  document.body.dataset.sidebar = showing;
  $("#sidebar-content").classList.toggle("expanded", sidebar.expanded);
  // Beside the open chat, the tracker stands as if it were popped out.
  $(showing === "chat" ? "body > main" : "#sidebar-content").append(ui.combat.element);
  for (const button of $("#sidebar-tabs").querySelectorAll("[data-tab]")) {
    button.ariaPressed = button.dataset.tab === showing;
  }
}

export const sidebar = strict("ui.sidebar", {
  element: $("#sidebar"),
  rendered: true,
  expanded: true,
  popouts: {},
  tabGroups: { primary: "chat" },
  expand: () => sidebar.toggleExpanded(true),
  collapse: () => sidebar.toggleExpanded(false),
  toggleExpanded(expanded = !sidebar.expanded) {
    if (expanded === sidebar.expanded) return;
    sidebar.expanded = expanded;
    draw();
    Hooks.callAll("collapseSidebar", sidebar, !expanded);
  },
  changeTab(tab, group) {
    if (group !== "primary") throw new Error(`The sidebar has no tab group "${group}"`);
    if (tab === sidebar.tabGroups.primary) return;
    sidebar.tabGroups.primary = tab;
    draw();
    Hooks.callAll("changeSidebarTab", ui[tab]);
  },
});

/** "chat", "combat" or "closed". */
export function showSidebar(showing) {
  if (showing !== "closed") sidebar.changeTab(showing, "primary");
  sidebar.toggleExpanded(showing !== "closed");
}

/** What each tab of the sidebar has. */
export const sidebarTab = (tabName, members) =>
  strict(
    `ui.${tabName}`,
    Object.defineProperties(
      {
        tabName,
        element: $(`#${tabName}`),
        rendered: true,
        isPopout: false,
        activate: () => showSidebar(tabName),
        get active() {
          return sidebar.tabGroups.primary === tabName;
        },
        get popout() {
          return sidebar.popouts[tabName];
        },
      },
      Object.getOwnPropertyDescriptors(members),
    ),
  );

function drawTheme() {
  const light = game.settings.get("core", "uiConfig").colorScheme.applications === "light";
  document.body.classList.toggle("theme-light", light);
  document.body.classList.toggle("theme-dark", !light);
}

export function setTheme(theme) {
  const colorScheme = { applications: theme, interface: theme };
  const now = game.settings.get("core", "uiConfig");
  return game.settings.set("core", "uiConfig", { ...now, colorScheme });
}

export function startSidebar() {
  const showing = JSON.parse(localStorage.getItem(KEPT)) ?? "chat";
  sidebar.expanded = showing !== "closed";
  if (sidebar.expanded) sidebar.tabGroups.primary = showing;
  draw();
  drawTheme();
  Hooks.on("clientSettingChanged", drawTheme);
  delegate($("#sidebar-tabs"), "click", "button", ({ dataset }) =>
    dataset.tab ? showSidebar(dataset.tab) : sidebar.toggleExpanded(),
  );
  $("#switch-theme").addEventListener("click", () =>
    setTheme(document.body.matches(".theme-dark") ? "light" : "dark"),
  );
}
