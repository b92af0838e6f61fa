"""A collection's graph as one request may see it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import select, tuple_

from corrag import schemas
from corrag.documents import Table
from corrag.schemas.graph import GraphFact
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import passages, revisions
from corrag.store.schema.graph import graph_facts
from corrag.table_views import row_line
from corrag.text.sentences import sentence_spans
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.edges import Edge
from corrag_retrieve.graph.names import Names
from corrag_retrieve.tables.stored import tables_of

Link = Any
"""A row of `graph_facts`."""

_ENDS = graph_facts.c.subject_key, graph_facts.c.object_key
_MOST_RELATIONS = 1_000
_MOST_ALIASES = 100
_LONGEST_QUOTE = 1_000


def has_graph(corpus: Corpus) -> bool:
    """Whether the request may see any fact beyond the headings of documents."""
    stated = select(graph_facts).where(
        graph_facts.c.revision_id == revisions.c.id, graph_facts.c.origin != "section"
    )
    query = select(revisions.c.id).filter_by(collection_id=corpus.scope.collection_id)
    query = query.where(revisions.c.state.in_(LIVE), stated.exists()).limit(_MOST_RELATIONS)
    with corpus.database.read() as connection:
        found = connection.scalars(query).all()
    return bool(found and corpus.visible(found))


class Graph:
    def __init__(self, corpus: Corpus) -> None:
        self._database, self.names = corpus.database, Names(corpus)
        self._here = graph_facts.c.collection_id == corpus.scope.collection_id
        self._cut = False

    @property
    def truncated(self) -> bool:
        """Whether any look-up so far has met a limit."""
        return self._cut or self.names.truncated

    def root(self, key: str) -> str:
        return self.names.identities.root(key)

    def relations(self, key: str) -> set[str]:
        """The wordings of a thing's relations, in both directions."""
        query = select(graph_facts.c.relation).distinct()
        return {
            row.relation
            for end in _ENDS
            for row in self._limited(query.where(*self._at(end, [key])), _MOST_RELATIONS)
        }

    def links(
        self,
        keys: Collection[str],
        limit: int,
        relations: Collection[str] | None = None,
        others: Collection[str] | None = None,
    ) -> list[Link]:
        """At most `limit` from these things, and as many to them. `others` is their far end."""
        found: dict[tuple[int, int], Link] = {}
        for near, far in (_ENDS, _ENDS[::-1]):
            query = select(graph_facts).where(*self._at(near, keys))
            if relations is not None:
                query = query.where(graph_facts.c.relation.in_(relations))
            if others is not None:
                query = query.where(far.in_(self.names.identities.spellings(others)))
            rows = {(row.revision_id, row.position): row for row in self._limited(query, limit)}
            found |= sorted(rows.items())
        return list(found.values())

    def aliases(self, keys: Collection[str]) -> list[Edge]:
        """The facts that give these things other names."""
        several = [key for key in keys if len(self.names.identities.spellings([key])) > 1]
        links = self.links(several, _MOST_ALIASES, others=several) if several else []
        return self.edges(
            [one for one in links if self.root(one.subject_key) == self.root(one.object_key)]
        )

    def subjects(self, after: str, limit: int) -> list[str]:
        """The next subjects, in the order of their keys, be they visible or not."""
        key = graph_facts.c.subject_key
        query = select(key).distinct().where(self._here, key > after).order_by(key).limit(limit)
        return [row.subject_key for row in self._database.rows(query)]

    def edges(self, links: Sequence[Link]) -> list[Edge]:
        """Each with its value, read from the cell or the passage that it points to."""
        if not links:
            return []
        self.names.load(key for one in links for key in (one.subject_key, one.object_key) if key)
        query = select(*revisions.c["id", "document_id", "title", "effective_date"])
        query = query.where(revisions.c.id.in_({one.revision_id for one in links}))
        owners = {row.id: row for row in self._database.rows(query)}
        texts = self._passages(one for one in links if not one.table_id)
        edges = []
        for link in links:
            owner, place = owners[link.revision_id], (link.revision_id, link.passage_at)
            if link.table_id and (table := _table(self._database, owner.id, link.table_id)):
                edges.append(self._edge(link, owner, _in_cell(link, table), table))
            elif place in texts:
                edges.append(self._edge(link, owner, _in_passage(link, texts[place])))
        return edges

    def _edge(
        self, link: Link, owner: Any, read: dict[str, Any], table: Table | None = None
    ) -> Edge:
        fact = GraphFact(**link._mapping, **read, document_id=owner.document_id)
        citation = schemas.Citation(**owner._mapping, **read, score=1)
        dated = [fact.period] if fact.period in fact.quote else []
        cell = (
            None
            if table is None
            else schemas.Cell(
                document_id=owner.document_id,
                table_id=table.id,
                row=link.row_at,
                column=link.column_at,
                value=fact.object,
                row_label=" > ".join(filter(None, [fact.subject, *dated])),
                column_label=fact.relation if table.triples else table.columns[link.column_at],
            )
        )
        ends = self.root(link.subject_key), link.object_key and self.root(link.object_key)
        return Edge(
            fact, owner.id, *ends, citation, cell, table if link.origin == "table" else None
        )

    def _passages(self, links: Iterable[Link]) -> dict[tuple[int, int], Any]:
        places = {(one.revision_id, one.passage_at) for one in links}
        query = select(*passages.c["revision_id", "position", "text", "section", "page"]).where(
            passages.c.revision_id.in_({one for one, _ in places}),
            tuple_(passages.c.revision_id, passages.c.position).in_(places),
        )
        rows = self._database.rows(query) if places else []
        return {(row.revision_id, row.position): row for row in rows}

    def _at(self, end: Any, keys: Collection[str]) -> list[Any]:
        self.names.load(keys)
        spellings = self.names.identities.spellings(keys)
        return [
            self._here,
            end.in_(spellings),
            # The sum keeps the planner from scanning a large revision instead of the name's index.
            (graph_facts.c.revision_id + 0).in_(self.names.revisions_of(spellings)),
            graph_facts.c.source.in_(self.names.sources_of(spellings)),
        ]

    def _limited(self, query: Any, limit: int) -> list[Any]:
        rows = self._database.rows(query.limit(limit + 1))
        self._cut |= len(rows) > limit
        return rows[:limit]


def _table(database: Database, revision_id: int, table_id: str) -> Table | None:
    return next((one for one in tables_of(database, revision_id) if one.id == table_id), None)


def _in_cell(link: Link, table: Table) -> dict[str, Any]:
    row = table.rows[link.row_at]
    return {
        "object": row[link.column_at],
        "quote": row_line(row)[:_LONGEST_QUOTE],
        "section": " > ".join(table.section),
        "page": table.page_of(link.row_at),
        "unit": table.unit,
        "row": link.row_at,
        "column": link.column_at,
    }


def _in_passage(link: Link, passage: Any) -> dict[str, Any]:
    if link.origin == "section":
        value = " > ".join(one for one in passage.section if one != link.subject) or link.subject
        quote = passage.section[-1]
    else:
        value = passage.text[link.span_start : link.span_end]
        spans = sentence_spans(passage.text)
        quote = next(passage.text[start:end] for start, end in spans if end >= link.span_end)
    section = " > ".join(passage.section)
    return {"object": value, "quote": quote, "section": section, "page": passage.page}
