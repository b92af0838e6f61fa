// The box in which a question is typed.

import { fill, form, h, icon } from "../dom.js";
import { t } from "../language.js";
import { user } from "../session.js";

const LONGEST = 8000;
/** Safari ends a composition before its Enter arrives, and marks that key with this code only. */
const COMPOSING = 229;

/** `place` names the draft, which outlasts a reload. A question that is refused stays in the box. */
export function composer(place, ask) {
  const draft = JSON.stringify([user(), place]);
  const problem = h("p.problem", { role: "alert" });
  const input = h(
    "textarea.question",
    {
      rows: 1,
      "aria-label": t("Your question"),
      placeholder: t("Ask in Korean or English"),
      enterkeyhint: "send",
      onkeydown,
      oninput,
    },
    sessionStorage.getItem(draft),
  );
  const submit = h("button.primary", { "aria-label": t("Send") }, icon("send"));
  const box = form("box", sendTyped, input, submit);
  let waits = 0;

  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === COMPOSING)
      return;
    event.preventDefault();
    box.requestSubmit();
  }

  function oninput() {
    sessionStorage.setItem(draft, input.value);
  }

  async function sendTyped() {
    const typed = input.value;
    if (!typed.trim()) return;
    if (typed.length > LONGEST)
      return fill(problem, t("A question can have up to {most} characters.", { most: LONGEST }));
    if (!(await send(typed.trim()))) return;
    if (input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
    sessionStorage.removeItem(draft);
  }

  /** True if it was accepted. One question runs at a time, since the next may follow up on it. */
  async function send(question, choice) {
    if (waits) return false;
    fill(problem);
    try {
      await holdUntil(ask(question, choice));
    } catch (error) {
      if (error.status === 401) throw error;
      fill(problem, error.message);
      return false;
    }
    if (matchMedia("(hover: hover)").matches) input.focus();
    return true;
  }

  async function holdUntil(promise) {
    submit.disabled = ++waits > 0;
    try {
      await promise;
    } finally {
      submit.disabled = --waits > 0;
    }
  }

  return { element: h("div.composer", problem, box), send, holdUntil };
}
