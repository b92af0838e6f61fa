// An answer's text, with each sentence linked to its sources.

import { button, h } from "../dom.js";
import { t } from "../language.js";

/** `open` takes a position in the answer's citations. */
export function linkedText(answer, open) {
  const text = remainder(answer);
  if (answer.sentences.length) {
    const sentences = answer.sentences.flatMap((one) => byQuote(one, answer.citations));
    return h("p.prose", linked(text, sentences, open));
  }
  // A table's answer is cited as a whole. Its result is a list or one line, and details follow.
  const [result] = text.match(/^(- .*(\n- .*)*|.*)/);
  const detail = text.slice(result.length).trim();
  const whole = { text: result, citations: [...answer.citations.keys()] };
  return [h("p.prose", linked(result, [whole], open)), detail ? h("p.detail", detail) : null];
}

/** The text, less what is shown in a place of its own. */
function remainder({ text, urgent, status, reason }) {
  const apart = status === "no_answer" && reason ? [...urgent, reason] : urgent;
  return apart.reduce((rest, part) => rest.replace(part, ""), text).trim();
}

/** A claim that is a run of whole quotes is linked quote by quote. */
function byQuote(claim, citations) {
  const start = ({ text }) => claim.text.indexOf(text);
  const quotes = claim.citations.map((at) => ({ text: citations[at].quote, citations: [at] }));
  quotes.sort((a, b) => start(a) - start(b));
  return quotes.map(({ text }) => text).join(" ") === claim.text ? quotes : [claim];
}

function linked(text, sentences, open) {
  const parts = [];
  let end = 0;
  for (const one of sentences) {
    const start = text.indexOf(one.text, end);
    if (start < 0 || !one.citations.length) continue;
    parts.push(text.slice(end, start), sentence(one, open));
    end = start + one.text.length;
  }
  return [parts, text.slice(end)];
}

/** The numbers serve the keyboard. A pointer may press anywhere, unless it is selecting text. */
function sentence({ text, citations }, open) {
  const numbers = citations.map((at) => {
    const label = t("Source {number}", { number: at + 1 });
    return button("number", at + 1, () => open(at), { "aria-label": label });
  });
  const onclick = () => {
    if (!getSelection().isCollapsed) return;
    numbers[0].focus();
    open(citations[0]);
  };
  return h("span.sentence", h("span", { onclick }, text), numbers);
}
