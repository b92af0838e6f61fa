// The form that takes a key.

import { field, fill, form, h } from "./dom.js";
import { languageButton, t } from "./language.js";
import { signInWithKey } from "./session.js";
import { brand } from "./sidebar.js";

export function signInView(message, signedIn) {
  const problem = h("p.problem", { role: "alert" }, message);
  const key = h("input", {
    name: "key",
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "off",
    pattern: "[ -~]+",
  });

  async function submit() {
    try {
      await signInWithKey(key.value.trim());
    } catch (error) {
      return fill(problem, error.status === 401 ? t("This key is not in force.") : error.message);
    }
    await signedIn();
  }

  return h(
    "main.sign-in",
    brand(),
    h("h1", t("Answers you can check.")),
    form("stack", submit, field(t("API key"), key), problem, h("button.primary", t("Sign in"))),
    h(
      "p.hint",
      t("Or run this where corrag runs, and open the address that it prints:"),
      " ",
      h("code", "corrag open"),
    ),
    languageButton(),
  );
}
