"""One collection as a request may see it: its passages in force, and its vocabulary."""

import copy
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from sqlalchemy import func, select

from corrag.editions import (
    Edition,
    group_labels,
    indexed_labels,
    out_of_force,
    route_labels,
    selection,
)
from corrag.messages import Evidence, Scope
from corrag.store.audiences import readable
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import passages, revisions, tables, terms
from corrag_retrieve.index.base import Kind, Where


@dataclass(frozen=True)
class Stored:
    evidence: Evidence
    position: int
    table_id: str | None
    keys: list[str]


class Corpus:
    def __init__(self, database: Database, scope: Scope) -> None:
        self.database, self.scope = database, scope
        self._here = (revisions.c.collection_id == scope.collection_id) & readable(scope.groups)
        self._known = (terms.c.collection_id == scope.collection_id) & readable(scope.groups, terms)
        self._counts: dict[str, int] = {}
        self._nearby: dict[int, list[Stored]] = {}

    def where(self, kind: Kind | None) -> Where:
        return replace(self._where, kind=kind)

    @cached_property
    def _where(self) -> Where:
        wanted = selection(self.scope.filter)
        in_transit = select(revisions.c.id).where(revisions.c.state.in_(["parsed", "removed"]))
        hidden = {row.id for row in self.database.rows(in_transit.where(self._here))}
        hidden |= self._out_of_force(wanted.as_of) if wanted.as_of else set()
        groups = self.scope.groups
        admitted = [] if groups is None else [group_labels(["", *groups])]
        return Where(self.scope.collection_id, None, wanted.labels + admitted, sorted(hidden))

    def visible(self, revision_ids: Collection[int] | None = None) -> dict[int, str]:
        """The document ids of the revisions that the request may see: of these, or of all."""
        query = select(*revisions.c["id", "document_id", "metadata", "routes"])
        query = query.where(self._here, revisions.c.state.in_(LIVE))
        named = [] if revision_ids is None else [revisions.c.id.in_(revision_ids)]
        hidden, wanted = set(self._where.hidden), [set(one) for one in self._where.labels]

        def selected(row: Any) -> bool:
            borne = indexed_labels(row.document_id, row.metadata, row.routes) if wanted else []
            return row.id not in hidden and not any(one.isdisjoint(borne) for one in wanted)

        rows = self.database.rows(query.where(*named))
        return {row.id: row.document_id for row in rows if selected(row)}

    def on_route(self, route: str | None) -> "Corpus":
        """Narrowed to the documents of that route, and those that have none."""
        narrowed = copy.copy(self)
        labels = [
            *self._where.labels,
            *([route_labels([route]) + route_labels(None)] if route else []),
        ]
        narrowed._where = replace(self._where, labels=labels)
        return narrowed

    def passages(self, passage_ids: Collection[int]) -> dict[int, Stored]:
        """The index may lag, so SQL has the last word: a stale passage is left out here."""
        return {one.evidence.passage_id: one for one in self._load(passages.c.id.in_(passage_ids))}

    def nearby(self, stored: Stored) -> list[Stored]:
        """Its document's first passage, and the two on either side of it, in order."""
        passage_id = stored.evidence.passage_id
        if passage_id not in self._nearby:
            self._nearby[passage_id] = self._load_nearby(stored)
        return self._nearby[passage_id]

    def _load_nearby(self, stored: Stored) -> list[Stored]:
        positions = {0, *range(stored.position - 2, stored.position + 3)} - {stored.position}
        around = (
            passages.c.revision_id == stored.evidence.revision_id,
            passages.c.position.in_(positions),
        )
        return sorted(self._load(*around), key=lambda one: one.position)

    def counts(self, keys: Iterable[str]) -> dict[str, int]:
        """How many passages hold each term."""
        keys = list(keys)
        if new := [key for key in keys if key not in self._counts]:
            self._counts |= dict.fromkeys(new, 0) | self._totals(
                terms.c.term, terms.c.term.in_(new)
            )
        return {key: self._counts[key] for key in keys}

    @property
    def size(self) -> int:
        return self.counts([""])[""]

    def words_like(self, word: str) -> dict[str, int]:
        """Words of about that length that share its start or its end, with their counts."""
        near = func.length(terms.c.word).between(len(word) - 2, len(word) + 2)
        edge = terms.c.word.startswith(word[0], autoescape=True)
        edge |= terms.c.word.endswith(word[-1], autoescape=True)
        return self._totals(terms.c.word, near, edge)

    def has_tables(self) -> bool:
        query = select(tables.c.table_id).join(revisions).where(self._here)
        return bool(self.database.rows(query.limit(1)))

    def _totals(self, column: Any, *conditions: Any) -> dict[str, int]:
        query = select(column, func.sum(terms.c.passages)).where(self._known, *conditions)
        return dict(self.database.rows(query.group_by(column)))

    def _out_of_force(self, day: date) -> set[int]:
        """A document that the request may not read replaces nothing."""
        live = select(*revisions.c["id", "document_id", "effective_date", "supersedes"])
        live = live.add_columns(*revisions.c["audience", "writer_groups"])
        live = live.where(self._here, revisions.c.state.in_(LIVE))
        marked = revisions.c.supersedes.is_not(None) | (revisions.c.effective_date > day)
        rows = self.database.rows(live.where(marked))
        if named := {name for row in rows for name in row.supersedes or ()}:
            rows += self.database.rows(live.where(revisions.c.document_id.in_(named)))
        return out_of_force([_edition(row) for row in rows], day)

    def _load(self, *conditions: Any) -> list[Stored]:
        columns = passages.c["id", "revision_id", "position", "text", "section", "page", "table_id"]
        query = select(
            *columns, passages.c.terms, *revisions.c["document_id", "title", "effective_date"]
        )
        query = query.join(revisions).where(self._here, revisions.c.state.in_(LIVE), *conditions)
        return [
            Stored(
                Evidence(passage_id=row.id, score=0, **row._mapping),
                row.position,
                row.table_id,
                row.terms or [],
            )
            for row in self.database.rows(query)
        ]


def _edition(row: Any) -> Edition:
    dated = row.id, row.document_id, row.effective_date, row.supersedes or ()
    return Edition(*dated, row.audience, row.writer_groups)
