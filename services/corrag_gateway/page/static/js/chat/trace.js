// How an answer was reached: its rounds, what was rejected, and the agent's steps.

import { button, h } from "../dom.js";
import { dotted, t } from "../language.js";
import { openPanel } from "../panel.js";
import { MODES } from "./answer.js";

const OUTCOMES = {
  passed: t("Passed"),
  table: t("From a table"),
  weak_evidence: t("Weak evidence"),
  nothing_new: t("Nothing new"),
  unsupported_claim: t("Unsupported claim"),
  open_part: t("Part left open"),
  low_score: t("Low score"),
  fault: t("A step failed"),
};
const PARTS = {
  support: t("Support"),
  relevance: t("Relevance"),
  evidence: t("Evidence"),
  judge: t("Judge"),
  profile: t("Profile"),
};

export function traceButton(answer) {
  const { rounds, rejected } = answer;
  const label = dotted(
    t("How it was answered"),
    rounds.length > 1 && t("{count} rounds", { count: rounds.length }),
    rejected.length > 0 && t("{count} rejected", { count: rejected.length }),
  );
  return button("link", label, () =>
    openPanel(MODES[answer.mode], t("How it was answered"), trace(answer)),
  );
}

function trace(answer) {
  const { llm_calls: calls, prompt_tokens, completion_tokens } = answer.usage;
  return [
    answer.mode_reason && h("p", answer.mode_reason),
    answer.cache !== "miss" && h("p", t("It came from the cache, so nothing was searched.")),
    gauge(t("Score"), answer.score),
    section(t("Rounds"), answer.rounds.map(round)),
    section(
      t("Rejected"),
      answer.rejected.map(({ claim, why }) => h("li", h("del", claim), h("p.hint", why))),
    ),
    section(t("Steps"), answer.steps.map(step)),
    section(t("Reflection"), answer.reflection ? [reflection(answer.reflection)] : []),
    h(
      "p.hint",
      dotted(
        calls > 0 &&
          t("Model calls: {calls}, tokens: {tokens}", {
            calls,
            tokens: prompt_tokens + completion_tokens,
          }),
        answer.trace_id && t("Trace {id}", { id: answer.trace_id }),
      ),
    ),
  ];
}

const section = (title, items) =>
  items.length > 0 && h("section", h("h3.label", title), h("ol.timeline", items));

const gauge = (label, value) =>
  h("label.gauge", h("span", label), h("meter", { value }), h("span", value.toFixed(2)));

function round({ query, score, parts, outcome, document_ids }, at) {
  const scored = Object.entries(PARTS).filter(([name]) => parts[name] != null);
  const badge = ["passed", "table"].includes(outcome) ? "span.badge.good" : "span.badge.warning";
  return h(
    "li",
    h(
      "p.spread",
      h("strong", t("Round {number}", { number: at + 1 })),
      h(badge, OUTCOMES[outcome] ?? outcome),
    ),
    h("q", query),
    gauge(t("Score"), score),
    scored.some(([name]) => parts[name]) &&
      h("p.hint", dotted(...scored.map(([name, label]) => `${label} ${parts[name].toFixed(2)}`))),
    h(
      "p.chips",
      document_ids.map((id) => h("span.badge", id)),
    ),
  );
}

function step({ number, thought, tool, arguments: given, observation, error }) {
  const written = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return h(
    "li",
    h("p.spread", h("strong", t("Step {number}", { number })), h("code", tool)),
    thought && h("p.hint", t("The model's thought, unchecked: {thought}", { thought })),
    h(
      "dl",
      Object.entries(given).map(([name, value]) =>
        h("div", h("dt", name), h("dd", written(value))),
      ),
    ),
    error ? h("p.problem", error) : h("p.observation", observation),
  );
}

function reflection({ confidence, completeness, missing, sufficient }) {
  return h(
    "li",
    h("p", sufficient ? t("The evidence was enough.") : t("The evidence was not enough.")),
    gauge(t("Confidence"), confidence),
    gauge(t("Completeness"), completeness),
    missing.map((part) => h("p.hint", t("Left open: {part}", { part }))),
  );
}
