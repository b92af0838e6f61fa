// An answer's sources, and each one's passage with the quote highlighted.

import { openDocument } from "../documents/reader.js";
import { button, h } from "../dom.js";
import { highlighted, locate } from "../highlight.js";
import { dotted, t } from "../language.js";
import { openPanel } from "../panel.js";
import { pageName, tableView } from "../table.js";

const CHANGES = { replaced: t("Replaced"), deleted: t("Deleted") };
const WARNINGS = {
  replaced: t("This document has since been replaced. The quote is from the earlier version."),
  deleted: t("This document has since been deleted. Only the quote remains."),
};

const changeOf = (answer, id) =>
  Object.hasOwn(answer.changed_sources, id) ? answer.changed_sources[id] : null;
const titleOf = (citation) => citation.title || citation.document_id;

export function changeBadge(answer, id) {
  const change = changeOf(answer, id);
  return change && h("span.badge.warning", CHANGES[change]);
}

/** Quotes from one place share a line. */
export function sourceList(answer, collection) {
  const { citations } = answer;
  const places = Map.groupBy(
    citations.keys(),
    (at) => `${citations[at].document_id}\n${placeOf(citations[at])}`,
  );
  const item = (positions) => {
    const citation = citations[positions[0]];
    const label = [
      h("span.number", positions.map((at) => at + 1).join(", ")),
      h(
        "span",
        titleOf(citation),
        " ",
        h("span.hint", placeOf(citation)),
        " ",
        changeBadge(answer, citation.document_id),
      ),
    ];
    return h(
      "li",
      button("source", label, () => openSource(answer, positions[0], collection)),
    );
  };
  return (
    places.size > 0 &&
    h("ol.sources", { "aria-label": t("Sources") }, [...places.values()].map(item))
  );
}

export function openSource(answer, at, collection) {
  const citation = answer.citations[at];
  const { document_id: id, quote, effective_date: date } = citation;
  const change = changeOf(answer, id);
  const passage = passageOf(answer, citation);
  const tables = answer.tables.filter((one) => one.document_id === id && holds(one, quote));
  const open = () => openDocument(collection, id, { passage, quote });
  openPanel(
    t("Source {number}", { number: at + 1 }),
    titleOf(citation),
    h(
      "p.hint",
      dotted(placeOf(citation), date && t("In force from {date}", { date }), citation.title && id),
    ),
    change && h("p.note.changed", WARNINGS[change]),
    tables.length
      ? tables.map((one) => tableView(one, change ? null : collection, answer.cells))
      : h("blockquote.passage", highlighted(passage, locate(passage, quote))),
    change !== "deleted" &&
      button("plain", change ? t("Open the current version") : t("Open the whole document"), open),
  )
    .querySelector("mark")
    ?.scrollIntoView({ block: "nearest" });
}

/** The same words may stand in two sections, so the cited section comes first. */
function passageOf({ evidence }, { document_id, quote, section }) {
  const holders = evidence.filter(
    (hit) => hit.document_id === document_id && locate(hit.text, quote),
  );
  return (holders.find((hit) => hit.section === section) ?? holders[0])?.text ?? quote;
}

const holds = (table, quote) => table.rows.some((row) => row.join(" | ").trim() === quote);

function placeOf({ title, section, page }) {
  return dotted(
    section
      .split(" > ")
      .filter((heading) => heading !== title)
      .join(" › "),
    pageName(page),
  );
}
