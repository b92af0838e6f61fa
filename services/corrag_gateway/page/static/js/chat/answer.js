// An answer: its text, linked to its sources sentence by sentence, and what it leaves open.

import { button, h } from "../dom.js";
import { dotted, t } from "../language.js";
import { slotName } from "../profile.js";
import { tableView } from "../table.js";
import { linkedText } from "./sentences.js";
import { changeBadge, openSource, sourceList } from "./sources.js";

const STATUSES = {
  answered: t("Checked against the sources"),
  partial: t("Partly answered"),
  clarify: t("Over to you"),
  no_answer: t("No answer in the sources"),
  unverified: t("Not checked"),
};
export const MODES = {
  direct: t("Direct"),
  table: t("From a table"),
  agent: t("Agent"),
  llm_only: t("Model only"),
};
const CACHES = { exact: t("Cached"), semantic: t("Cached, from a similar question") };

/** `choose` takes a choice. Without it the choices are only shown. */
export function answerView(answer, collection, choose) {
  const changes = Object.keys(answer.changed_sources);
  const table = (one) =>
    tableView(one, changes.includes(one.document_id) ? null : collection, answer.cells);
  return h(
    "div.answer",
    { "data-status": answer.status },
    answer.urgent.map((text) => h("p.urgent", text)),
    h(
      "p.verdict",
      h("span.status", STATUSES[answer.status]),
      h("span", dotted(answer.status !== "clarify" && MODES[answer.mode], CACHES[answer.cache])),
    ),
    answer.resolved_question &&
      h("p.hint", t("Understood as: {question}", { question: answer.resolved_question })),
    changes.length > 0 &&
      h(
        "div.note.changed",
        h("strong", t("A source has changed since this answer")),
        changes.map((id) => h("p", id, " ", changeBadge(answer, id))),
      ),
    linkedText(answer, (at) => openSource(answer, at, collection)),
    answer.choices.length > 0 && choices(answer.choices, choose),
    missing(answer),
    answer.tables.map(table),
    answer.calculations.map(calculation),
    answer.facts_used.length > 0 &&
      h("p.chips.hint", t("Taken into account:"), answer.facts_used.map(fact)),
    answer.notices.filter((one) => !answer.urgent.includes(one)).map((one) => h("p.hint", one)),
    sourceList(answer, collection),
  );
}

function missing({ status, reason }) {
  if (!reason || !["partial", "no_answer"].includes(status)) return null;
  return h("div.note.missing", h("strong", t("What is missing")), h("p", reason));
}

function choices(offered, choose) {
  const chip = (choice) =>
    button("chip", choice.label, () => choose(choice), { disabled: !choose });
  return h("div.chips.choices", { role: "group", "aria-label": t("Choices") }, offered.map(chip));
}

function calculation({ formula, inputs, result }) {
  return h(
    "div.calculation",
    h("p.label", t("Calculation")),
    h("p.formula", `${formula} = `, h("strong", result)),
    h(
      "dl",
      Object.entries(inputs).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    ),
  );
}

const fact = (one) =>
  h("span.badge", { title: one.quote }, dotted(one.about, `${slotName(one.slot)}: ${one.value}`));
