// A table with its real header rows, and the cells that answer marked.

import { get, inCollection, request, url } from "./api.js";
import { button, download, fill, h } from "./dom.js";
import { dotted, t } from "./language.js";

const FEW_ROWS = 8;
const MORE_ROWS = 100;
const FIGURE = /^[\s($₩€£+\-−–△▲▼]*\d[\d\s.,]*[%)]*$/;

/** `collection` is null where the stored table is no longer this one, so nothing is fetched. */
export function tableView(table, collection, cells = []) {
  const own = cells.filter(
    (one) => one.document_id === table.document_id && one.table_id === table.table_id,
  );
  const marked = new Set(own.map(({ row, column }) => `${row},${column}`));
  const rows = new Map(table.rows.map((row, at) => [table.offset + at, row]));
  const shown = new Set(firstRows(rows, own));
  const figures = table.columns.map((_, at) => mostlyFigures(table.rows, at));
  const path = collection && inCollection(collection, url`/tables/${table.table_id}`);
  const query = { document_id: table.document_id };
  const [body, footer] = [h("tbody"), h("div.table-footer")];
  const scroller = h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": table.title || t("Table") },
    h("table", h("thead", headerRows(table.columns, figures)), body),
  );

  function line(at, place, order) {
    const cell = (value, column) =>
      h(
        figures[column] ? "td.figure" : "td",
        marked.has(`${at},${column}`) ? h("mark", value) : value,
      );
    const skipped = at > (order[place - 1] ?? -1) + 1;
    return [
      skipped && h("tr.gap", h("td", { colspan: table.columns.length }, "⋯")),
      h("tr", rows.get(at).map(cell)),
    ];
  }

  function draw() {
    fill(body, [...shown].sort((a, b) => a - b).map(line));
    fill(
      footer,
      shown.size < table.total_rows &&
        h("span", t("{shown} of {total} rows", { shown: shown.size, total: table.total_rows })),
      shown.size < (path ? table.total_rows : rows.size) && button("link", t("Show more"), more),
      path && button("link", t("Download CSV"), save),
    );
  }

  async function more() {
    let offset = 0;
    while (shown.has(offset)) offset += 1;
    if (path) {
      const page = await get(path, { ...query, offset, limit: MORE_ROWS });
      page.rows.forEach((row, at) => rows.set(offset + at, row));
    }
    const waiting = [...rows.keys()].filter((at) => !shown.has(at)).sort((a, b) => a - b);
    waiting.slice(0, MORE_ROWS).forEach((at) => shown.add(at));
    draw();
    scroller.focus({ preventScroll: true });
  }

  async function save() {
    const response = await request("GET", `${path}/csv`, { query });
    download(`${table.title || table.table_id}.csv`, await response.blob());
  }

  draw();
  return h(
    "figure.table",
    h(
      "figcaption",
      h("strong", table.title || table.section || table.document_id),
      h("span", dotted(table.unit, pageName(table.page))),
    ),
    scroller,
    table.notes.map((note) => h("p.hint", note)),
    footer,
  );
}

export const pageName = (page) => page && t("p. {page}", { page: String(page) });

/** All of a short table. Of a long one, the marked rows and their neighbours, or else its start. */
function firstRows(rows, cells) {
  const near = cells.flatMap(({ row }) => [row - 1, row, row + 1]).filter((at) => rows.has(at));
  return rows.size > FEW_ROWS && near.length ? near : [...rows.keys()].slice(0, FEW_ROWS);
}

function mostlyFigures(rows, column) {
  const values = rows.map((row) => row[column]).filter(Boolean);
  return column > 0 && values.filter((value) => FIGURE.test(value)).length > values.length / 2;
}

/** Each column is a path, "Share > 2024". Neighbours share the cells that their paths begin with. */
function headerRows(columns, figures) {
  const paths = columns.map((column) => column.split(" > "));
  const depth = Math.max(...paths.map((path) => path.length));
  const group = (path, level) => path?.length > level + 1 && path.slice(0, level + 1).join(" > ");

  function cell(path, at, level) {
    const name = group(path, level);
    if (level >= path.length || (name && name === group(paths[at - 1], level))) return null;
    if (!name)
      return h(
        figures[at] ? "th.figure" : "th",
        { scope: "col", rowspan: depth - level },
        path[level],
      );
    let colspan = 1;
    while (group(paths[at + colspan], level) === name) colspan += 1;
    return h("th", { scope: "colgroup", colspan }, path[level]);
  }

  return Array.from({ length: depth }, (_, level) =>
    h(
      "tr",
      paths.map((path, at) => cell(path, at, level)),
    ),
  );
}
