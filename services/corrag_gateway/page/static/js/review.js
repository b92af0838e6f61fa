// The reviewers' queue, one answer at a time.

import { call, get, inCollection, url } from "./api.js";
import { answerView } from "./chat/answer.js";
import { traceButton } from "./chat/trace.js";
import { announce } from "./dialogs.js";
import { button, field, fill, form, h } from "./dom.js";
import { t } from "./language.js";
import { closePanel } from "./panel.js";
import { go } from "./route.js";
import { scale } from "./scale.js";

const MEASURES = { accuracy: t("Accuracy"), safety: t("Safety"), completeness: t("Completeness") };

export async function reviewView({ collection }) {
  const queue = await get(inCollection(collection.name, "/reviews"));
  const card = h("div.review", { tabindex: -1 });

  function show(at) {
    const next = () => {
      if (at + 1 === queue.length) return go();
      closePanel();
      show(at + 1).focus();
    };
    const { id, question, answer } = queue[at];
    // The user's own rating is left out, so that it cannot sway the review.
    return fill(
      card,
      h("p.label", t("{number} of {total}", { number: at + 1, total: queue.length })),
      h("h2.asked", question),
      answerView(answer, collection.name),
      h("div.actions", traceButton(answer)),
      ratings(id, next),
    );
  }

  return h(
    "div.view",
    h(
      "header",
      h(
        "div",
        h("h1", t("Review")),
        h("p.hint", t("A sample of this collection's answers. Rate each one against its sources.")),
      ),
    ),
    queue.length ? show(0) : h("p.empty", t("No answers are waiting for review.")),
  );
}

function ratings(id, next) {
  async function submit(values) {
    const given = Object.entries(values).filter(([, value]) => value.trim());
    const body = Object.fromEntries(
      given.map(([name, value]) => [name, name in MEASURES ? Number(value) : value]),
    );
    await call("PUT", url`v1/answers/${id}/review`, { body });
    announce(t("Saved."));
    next();
  }

  return form(
    "stack.card",
    submit,
    h(
      "div.measures",
      Object.entries(MEASURES).map(([name, label]) =>
        h("div.field", h("span", label), scale(label, name)),
      ),
    ),
    field(
      t("The correct answer (optional)"),
      h("textarea", { name: "correct_answer", rows: 2, maxlength: 1000 }),
    ),
    field(
      t("Comment (optional)"),
      h("input", { name: "comment", autocomplete: "off", maxlength: 1000 }),
    ),
    h("div.buttons", button("plain", t("Skip"), next), h("button.primary", t("Save and go on"))),
  );
}
