// What an empty conversation shows.

import { button, h } from "../dom.js";
import { language, t } from "../language.js";
import { link } from "../route.js";
import { may } from "../session.js";

/** Questions on the documents that `make run` loads, each under what it shows. */
const SAMPLES = {
  en: [
    [t("A figure and its exception"), "What is the maximum daily dose of metformin for adults?"],
    [t("From a table"), "What was Morrow's market share in 2025?"],
    [t("Calculation"), "By how much did Leafline's share change from 2024 to 2025?"],
    [t("What the sources do not say"), "What is the maximum dose of ibuprofen for a child?"],
  ],
  ko: [
    [t("A figure and its exception"), "배관 용접 작업은 풍속이 얼마 이상이면 중지하나요?"],
    [t("From a table"), "2025년 Morrow의 점유율은?"],
    [t("Medication"), "아스피린의 부작용은 무엇인가요?"],
    [t("What the sources do not say"), "어린이의 메트포르민 최대 용량은 얼마인가요?"],
  ],
};

export function welcome({ name, documents }, send) {
  const suggestion = ([label, question]) =>
    button("suggestion", [h("span.label", label), question], () => send(question));
  return h(
    "div.welcome",
    h("h1", t("Answers you can check.")),
    h(
      "p.lead",
      documents
        ? t(
            "Ask about the documents in {name}. Each sentence leads back to its source, and when the sources are silent, corrag says so.",
            { name },
          )
        : t("This collection has no documents yet."),
    ),
    !documents &&
      may("write") &&
      h("a.primary", { href: link(name, "documents") }, t("Add documents")),
    documents > 0 && name === "samples" && h("div.suggestions", SAMPLES[language].map(suggestion)),
  );
}
