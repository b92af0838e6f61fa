"""Imported triples: a table that is recognised by its columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from corrag.documents import Table
from corrag.graph.facts import Fact
from corrag.graph.names import LONGEST_NAME, name_key, value_kind
from corrag.table_figures import is_blank

PERIOD_HEADERS = """period year date asof quarter month season fiscalyear fy
    기간 연도 년도 기준연도 기준일 날짜 일자 시점 분기 월 연월 시즌""".split()

_HEADERS = {
    "subject": """subject subj head headentity entity1 sourceentity entity from source src s h
        주어 주체 개체1 엔티티1 개체 엔티티 출발""".split(),
    "relation": """relation predicate relationship relationtype rel pred edge property attribute p r
        관계 술어 서술어 관계명 관계유형 속성""".split(),
    "object": """object obj tail tailentity entity2 targetentity target to dst value o t
        목적어 객체 개체2 엔티티2 대상 도착 값""".split(),
    "source": """doc docid document documentid sourcedoc sourcedocument source
        문서 문서id 출처 근거""".split(),
    "period": PERIOD_HEADERS,
}
_LONGEST_SOURCE = 400
_LONGEST_CONTEXT = 300
_BOOKKEEPING = """id no index confidence score weight subjecttype objecttype headtype tailtype
    번호 신뢰도""".split()


@dataclass(frozen=True)
class Columns:
    subject: int
    relation: int
    object: int
    source: int | None = None
    period: int | None = None


def triple_columns(headers: Iterable[str]) -> Columns | None:
    free = dict(enumerate(map(name_key, headers)))
    found: dict[str, int] = {}
    for role, spellings in _HEADERS.items():
        at = next((at for one in spellings for at, key in free.items() if key == one), None)
        if at is not None:
            found[role] = at
            del free[at]
    return Columns(**found) if {"subject", "relation", "object"} <= found.keys() else None


def columns_of(table: Table) -> Columns | None:
    """Single letters are also the names of measurements, so relations must be words."""
    columns = triple_columns(path[-1] if path else "" for path in table.headers)
    sample = [row[columns.relation] for row in table.rows[:50]] if columns else []
    return columns if any(value_kind(text) == "name" for text in sample) else None


def triple_facts(table: Table, columns: Columns) -> Iterator[Fact]:
    """A row that lacks one of the three, or whose subject or relation is too long, gives none."""
    subjects = {row[columns.subject] for row in table.rows}
    further = {
        at: header
        for at, header in enumerate(table.columns)
        if at not in vars(columns).values() and name_key(header) not in ("", *_BOOKKEEPING)
    }
    for at, row in enumerate(table.rows):
        subject, relation, value = row[columns.subject], row[columns.relation], row[columns.object]
        if not (is_label(subject) and is_label(relation) and is_stated(value)):
            continue
        named = is_label(value) and (value in subjects or value_kind(value) == "name")
        details = (f"{header}: {row[one]}" for one, header in further.items() if row[one])
        yield Fact(
            "triple",
            subject,
            relation.replace("_", " "),
            value if named else "",
            period="" if columns.period is None else row[columns.period][:LONGEST_NAME],
            context=", ".join(details)[:_LONGEST_CONTEXT],
            source="" if columns.source is None else row[columns.source][:_LONGEST_SOURCE],
            table_id=table.id,
            row_at=at,
            column_at=columns.object,
        )


def is_label(text: str) -> bool:
    return len(text) <= LONGEST_NAME and 0 < len(name_key(text)) <= LONGEST_NAME


def is_stated(value: str) -> bool:
    """A lone "X" is a mark for "no value" among figures, but here it may be a name."""
    return value.isalpha() if len(value) == 1 and not value.isdigit() else not is_blank(value)
