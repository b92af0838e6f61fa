"""Facts from an ordinary table: each cell says something of the thing that its row names."""

from collections.abc import Iterator

from corrag.documents import Table
from corrag.graph.facts import Fact
from corrag.graph.names import name_key, value_kind
from corrag.graph.periods import period_in
from corrag.table_figures import is_blank
from corrag.table_views import closed_up
from corrag_ingest.graph.triples import PERIOD_HEADERS, is_label

_NAME_HEADERS = (
    "name brand company product 이름 성명 브랜드 브랜드명 회사 회사명 제품 제품명".split()
)
_SAMPLE = 200


def row_facts(table: Table, title: str) -> Iterator[Fact]:
    """`title` is the document's. It gives the period where the table states none."""
    headers = [closed_up(header) for header in table.columns]
    dated = [at for at, header in enumerate(headers) if name_key(header) in PERIOD_HEADERS]
    subject_at = _subject_column(table, dated)
    if subject_at is None:
        return
    labels = [
        at
        for at in range(table.label_columns)
        if at not in (subject_at, *dated) and _holds_names(table, at)
    ]
    caption = table.title or " > ".join(table.section[-1:])
    whole = period_in(caption) or period_in(title)
    relations = {at: _split(header, caption) for at, header in enumerate(headers)}
    for number, row in enumerate(table.rows):
        if not is_label(subject := closed_up(row[subject_at])) or is_blank(subject):
            continue
        above = table.parents[number] if table.parents else []
        when = " ".join(row[at] for at in dated if row[at])
        for at, (relation, period) in relations.items():
            if at in (subject_at, *dated) or is_blank(row[at]) or not is_label(relation):
                continue
            others = [] if at in labels else [row[one] for one in labels]
            context = dict.fromkeys(filter(None, [caption, *above, *others]))
            yield Fact(
                "table",
                subject,
                relation,
                row[at] if value_kind(row[at]) == "name" and is_label(row[at]) else "",
                period=" ".join(filter(None, (when, period))) or whole,
                context=", ".join(one for one in context if one != relation),
                table_id=table.id,
                row_at=number,
                column_at=at,
            )


def _subject_column(table: Table, dated: list[int]) -> int | None:
    """Of the label columns, the one that tells the rows apart best."""
    worded = [at for at in range(len(table.headers)) if at not in dated and _holds_names(table, at)]
    headed = (at for at in worded if name_key(table.columns[at]) in _NAME_HEADERS)
    labels = [at for at in worded if at < table.label_columns] or worded[:1]
    best = max(labels, key=lambda at: len({row[at] for row in table.rows}), default=None)
    return next(headed, best)


def _holds_names(table: Table, column: int) -> bool:
    texts = [row[column] for row in table.rows[:_SAMPLE] if not is_blank(row[column])]
    return 2 * sum(value_kind(text) == "name" for text in texts) > len(texts)


def _split(header: str, caption: str) -> tuple[str, str]:
    """A column's relation and its period. Under a bare year, the caption names the relation."""
    period = period_in(header)
    if not period:
        return header.replace("_", " "), ""
    rest = header.replace(period, "").replace("_", " ").replace("()", "").strip(" >,-")
    return rest or caption or "value", period
