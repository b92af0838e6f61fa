// Speaking up: questions that need an answer, errors, and news for screen readers.

import { button, fill, form, h } from "./dom.js";
import { t } from "./language.js";

const TOAST_SECONDS = 8;
let fading;

export function toast(message) {
  const element = fill(document.getElementById("toast"), message);
  clearTimeout(fading);
  fading = setTimeout(() => fill(element), TOAST_SECONDS * 1000);
}

export const announce = (message) => fill(document.getElementById("spoken"), message);

/** Runs `act` once the user agrees, and stays open with the cause if it fails. True if it ran. */
export function ask(title, content, verb, act, kind = "primary") {
  const problem = h("p.problem", { role: "alert" });
  const dialog = h("dialog.ask", { "aria-label": title });

  async function submit(values) {
    try {
      await act(values);
      dialog.close("done");
    } catch (error) {
      fill(problem, error.message);
    }
  }

  const buttons = h(
    "div.buttons",
    button("plain", t("Cancel"), () => dialog.close()),
    h(`button.${kind}`, verb),
  );
  document.body.append(
    fill(dialog, form("stack", submit, h("h2", title), content, problem, buttons)),
  );
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}

export const askToRemove = (title, text, verb, act) =>
  ask(title, h("p", text), verb, act, "danger");
