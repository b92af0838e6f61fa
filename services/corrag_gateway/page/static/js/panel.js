// The panel beside the view, for sources and documents. On a narrow screen it covers the view.

import { fill, h, iconButton } from "./dom.js";
import { t } from "./language.js";

export const panel = h("dialog.panel", { "aria-labelledby": "panel-title", onclose: restoreFocus });
let opener;

/** Returns its body, which the caller may fill later. */
export function openPanel(label, title, ...content) {
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  const heading = h("h2", { id: "panel-title", tabindex: -1 }, title);
  const body = h("div.panel-body", { tabindex: 0 }, content);
  fill(
    panel,
    h(
      "header",
      h("div", h("p.label", label), heading),
      iconButton("close", t("Close"), closePanel),
    ),
    body,
  );
  if (!panel.open) matchMedia("(min-width: 1100px)").matches ? panel.show() : panel.showModal();
  heading.focus();
  return body;
}

export function closePanel() {
  panel.close();
}

function restoreFocus() {
  if (panel.open) return;
  fill(panel);
  opener?.focus();
}

// Only a modal dialog does this by itself.
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && !document.querySelector(":modal"))
    closePanel();
});
