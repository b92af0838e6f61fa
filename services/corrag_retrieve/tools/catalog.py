"""Finds the tables that a request may see, and describes them to a model in few tokens."""

import json
import re
from itertools import islice
from pathlib import PurePosixPath

from sqlalchemy import select

from corrag.errors import InvalidInput
from corrag.store.schema import revisions, tables
from corrag.table_figures import is_blank
from corrag.table_notes import squeezed
from corrag_retrieve.tables.naming import source_name
from corrag_retrieve.tables.shelf import Shelved
from corrag_retrieve.tables.stored import tables_of
from corrag_retrieve.tools.arguments import clipped, listed
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.source import Column, Source

TABLES_SHOWN = 4
COLUMNS_SHOWN = 24
_SAMPLES = {"text": 3, "date": 1, "number": 1}
_LONGEST_SAMPLE = 30
_HANDLE = re.compile(r"t(\d{1,15})(?:_(\d{1,6}))?", re.IGNORECASE)


def catalog(bench: Bench) -> str:
    return "\n".join(map(_described, relevant(bench, bench.question)))


def relevant(bench: Bench, query: str) -> list[Source]:
    """Those that share most words with the query. Where there are only a few tables, all."""
    if not bench.corpus.has_tables():
        return []
    scores = bench.searcher.by_words(bench.corpus, query, "table", 15 * TABLES_SHOWN)
    stored = bench.corpus.passages(scores)
    keys = [
        (stored[key].evidence.revision_id, stored[key].table_id) for key in scores if key in stored
    ]
    everything = _table_keys(bench)
    if len(everything) <= TABLES_SHOWN:
        keys += everything
    elif not keys:
        keys = _near_in_meaning(bench, query)
    return [
        source
        for revision_id, table_id in list(dict.fromkeys(keys))[:TABLES_SHOWN]
        for source in _sources(bench, revision_id)
        if source.shelved.table.id == table_id
    ]


def find_table(bench: Bench, name: str) -> Source:
    """By its handle, its document's id or its title. One out of scope is like one that is not."""
    name = name.strip(" \"'`[]")
    if match := _HANDLE.fullmatch(name):
        position = int(match[2] or 1) - 1
        found = [one for one in _sources(bench, int(match[1])) if one.position == position]
    else:
        found = _named(bench, name) if name else relevant(bench, bench.question)
    if len(found) == 1:
        return found[0]
    offered = found or relevant(bench, f"{name} {bench.question}")
    names = listed(f"{one.handle} ({source_name(one.shelved)})" for one in offered)
    fault = "Say which table." if found or not name else f"There is no table {name!r}."
    raise InvalidInput(f"{fault} Tables: {names or 'none'}.")


def _named(bench: Bench, name: str) -> list[Source]:
    documents = bench.corpus.visible()
    exact = [key for key, one in documents.items() if one == name]
    wanted = squeezed(name)
    near = (
        key
        for key, one in documents.items()
        if wanted in map(squeezed, (one, PurePosixPath(one).stem))
    )
    found = [one for key in exact or islice(near, TABLES_SHOWN) for one in _sources(bench, key)]
    return found or [
        one
        for one in relevant(bench, name)
        if wanted
        in map(
            squeezed,
            (source_name(one.shelved), one.shelved.table.title, one.shelved.document_title),
        )
    ]


def _table_keys(bench: Bench) -> list[tuple[int, str | None]]:
    query = select(*tables.c["revision_id", "table_id"]).join(revisions)
    query = query.where(revisions.c.collection_id == bench.corpus.scope.collection_id)
    with bench.corpus.database.read() as connection:
        rows = connection.execute(
            query.order_by(revisions.c.id, tables.c.position).limit(500)
        ).all()
    visible = bench.corpus.visible({row.revision_id for row in rows})
    return [(row.revision_id, row.table_id) for row in rows if row.revision_id in visible]


def _near_in_meaning(bench: Bench, query: str) -> list[tuple[int, str | None]]:
    """A Korean question shares no word with an English table."""
    found = bench.searcher.candidates(bench.corpus, query, "table", 2 * TABLES_SHOWN)
    return [(one.stored.evidence.revision_id, one.stored.table_id) for one in found]


def _sources(bench: Bench, revision_id: int) -> list[Source]:
    """Every table that a tool reads comes through here."""
    corpus = bench.corpus
    if revision_id not in corpus.visible([revision_id]):
        return []
    query = select(*revisions.c["document_id", "title", "effective_date"]).filter_by(id=revision_id)
    with corpus.database.read() as connection:
        document_id, title, effective = connection.execute(query).one()
    return [
        Source(revision_id, position, Shelved(document_id, title, table, effective), bench)
        for position, table in enumerate(tables_of(corpus.database, revision_id))
        if table.rows and table.headers
    ]


def _described(source: Source) -> str:
    table, asked = source.shelved.table, squeezed(source.bench.question)
    first = sorted(source.columns, key=lambda one: one.at > 2 and squeezed(one.name) not in asked)
    shown = sorted(first[:COLUMNS_SHOWN], key=lambda one: one.at)
    more = len(source.columns) - len(shown)
    columns = [*(_column(one, asked) for one in shown), *[f"{more} more columns"] * bool(more)]
    unit = f", {clipped(table.unit, 40)}" if table.unit else ""
    name = _quoted(source_name(source.shelved), 80)
    return f"{source.handle} {name} ({len(table.rows)} rows{unit}): {'; '.join(columns)}"


def _column(column: Column, asked: str) -> str:
    """Values that the question names come first. A long one is prose, and no example."""
    texts = dict.fromkeys(row[column.at] for row in column.source.shelved.table.rows[:200])
    short = [one for one in texts if len(one) <= _LONGEST_SAMPLE and not is_blank(one)]
    short.sort(key=lambda one: column.kind != "text" or squeezed(one) not in asked)
    samples = ", ".join(_quoted(one, _LONGEST_SAMPLE) for one in short[: _SAMPLES[column.kind]])
    return f"{clipped(column.name, 60)} ({column.kind}{': ' * bool(samples)}{samples})"


def _quoted(text: str, most: int) -> str:
    return json.dumps(clipped(text, most), ensure_ascii=False)
