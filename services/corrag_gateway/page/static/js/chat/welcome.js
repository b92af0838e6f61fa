// What an empty conversation shows.

import { button, h } from "../dom.js";
import { language, t } from "../language.js";
import { link } from "../route.js";
import { may } from "../session.js";

/** Questions on the documents that `make run` loads, each under what it shows. */
const SAMPLES = [
  [t("A figure and its exception"), {
    en: "What is the maximum daily dose of metformin for adults?",
    ko: "배관 용접 작업은 풍속이 얼마 이상이면 중지하나요?",
  }],
  [t("From a table"), { en: "What was Morrow's market share in 2025?", ko: "2025년 Morrow의 점유율은?" }],
  [t("Calculation"), {
    en: "By how much did Leafline's share change from 2024 to 2025?",
    ko: "Leafline의 점유율은 2024년 대비 2025년에 얼마나 변했나요?",
  }],
  [t("What the sources do not say"), {
    en: "What is the maximum dose of ibuprofen for a child?",
    ko: "어린이의 메트포르민 최대 용량은 얼마인가요?",
  }],
];

export function welcome({ name, documents }, send) {
  const suggestion = ([label, { [language]: question }]) =>
    button("suggestion", [h("span.label", label), question], () => send(question));
  return h("div.welcome",
    h("h1", t("Answers you can check.")),
    h("p.lead", documents
      ? t("Ask about the documents in {name}. Each sentence leads back to its source, and when the sources are silent, corrag says so.", { name })
      : t("This collection has no documents yet.")),
    !documents && may("write") && h("a.primary", { href: link(name, "documents") }, t("Add documents")),
    documents > 0 && name === "samples" && h("div.suggestions", SAMPLES.map(suggestion)),
  );
}
