// A whole document as corrag read it: its tables and its text.

import { get, inCollection, url } from "../api.js";
import { button, fill, h } from "../dom.js";
import { highlighted, locate } from "../highlight.js";
import { dotted, t } from "../language.js";
import { openPanel } from "../panel.js";
import { tableView } from "../table.js";

const LINES = 300;
const TABLES = 10;

/** `cited` is `{passage, quote}`: the text then comes first, and opens at the quote. */
export async function openDocument(collection, id, cited) {
  const [found, sections] = await Promise.all([
    get(inCollection(collection, url`/documents/${id}`)),
    get(inCollection(collection, "/sections"), { document_id: id }),
  ]);
  const span = cited && locate(found.text, cited.quote, locate(found.text, cited.passage)?.[0]);
  const headings = new Set(sections.flatMap(({ path }) => path));
  const parts = [
    found.tables.length > 0 &&
      h(
        "section",
        h("h3.label", t("Tables: {count}", { count: found.tables.length })),
        inPortions(found.tables, TABLES, (one) => tableView(one, collection)),
      ),
    h("section.text", h("h3.label", t("Text")), text(found.text, span, headings)),
  ];
  const metadata = Object.entries(found.metadata).map(([name, value]) => `${name}: ${value}`);
  openPanel(
    t("Document"),
    found.title || id,
    h("p.hint", dotted(id, ...metadata)),
    found.warnings.map((warning) => h("p.note", warning)),
    cited ? parts.reverse() : parts,
  )
    .querySelector("mark")
    ?.scrollIntoView({ block: "center" });
}

function text(whole, span, headings) {
  const lines = [...whole.matchAll(/.+/g)];
  const line = ({ 0: words, index }) =>
    h(
      headings.has(words) ? "h4" : words.includes(" | ") ? "p.row" : "p",
      highlighted(
        words,
        span?.map((at) => at - index),
      ),
    );
  const cited = span ? lines.findLastIndex(({ index }) => index <= span[0]) : 0;
  return inPortions(lines, LINES, line, Math.max(cited - LINES / 2, 0));
}

/** Shows `size` items from `start`, with a button on each side that has more. */
function inPortions(items, size, view, start = 0) {
  const portion = (from, to) => h("div.portion", { tabindex: -1 }, items.slice(from, to).map(view));
  const more = (from, to, further) => {
    const holder = h(
      "div",
      button("link", t("Show more"), () => {
        const shown = portion(from, to);
        fill(holder, further(shown));
        shown.focus({ preventScroll: true });
      }),
    );
    return holder;
  };
  const before = (end) =>
    end > 0 && more(Math.max(end - size, 0), end, (shown) => [before(end - size), shown]);
  const after = (from) =>
    from < items.length && more(from, from + size, (shown) => [shown, after(from + size)]);
  return [before(start), portion(start, start + size), after(start + size)];
}
