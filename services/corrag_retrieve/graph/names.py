"""The names in a collection's graph, as far as one request may see them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import select

from corrag.store.collections import LIVE
from corrag.store.schema import revisions
from corrag.store.schema.graph import graph_names
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.identity import Identities

_MOST_ROWS = 10_000
_ALIAS_STEPS = 4


class Names:
    """Reads names as they are asked for. What is hidden has no effect on what is joined."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._loaded: set[str] = set()
        self._targets: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._revisions: defaultdict[str, set[int]] = defaultdict(set)
        self._sources: defaultdict[str, set[str]] = defaultdict(set)
        self._seen: dict[int, bool] = {}
        self.known: set[str] = set()
        self.identities = Identities({})
        self.truncated = False

    def load(self, keys: Iterable[str]) -> None:
        """These keys, and those that aliases connect with them."""
        wanted, before = set(keys), len(self._targets)
        for _ in range(_ALIAS_STEPS):
            if not (wanted := wanted - self._loaded):
                break
            self._loaded |= wanted
            rows = self._rows(graph_names.c.key.in_(wanted))
            for row in rows:
                self.known.add(row.key)
                if row.kind == "own":
                    self._revisions[row.key].add(row.revision_id)
                    self._sources[row.key].add(row.source)
                else:
                    self._targets[row.key, row.kind].add(row.target)
            wanted = {row.target for row in rows}
            if own := {row.key for row in rows if row.kind == "own"}:
                leading = graph_names.c.target.in_(own), graph_names.c.kind != "own"
                wanted |= {row.key for row in self._rows(*leading)}
        if len(self._targets) > before:
            self.identities = Identities(self._leads())

    def revisions_of(self, keys: Iterable[str]) -> set[int]:
        """The visible revisions that have facts about these keys."""
        return {one for key in keys for one in self._revisions.get(key, ())}

    def sources_of(self, keys: Iterable[str]) -> set[str]:
        """The visible sources that those facts name, with "" for none."""
        return {one for key in keys for one in self._sources.get(key, ())}

    def _leads(self) -> dict[str, set[str]]:
        return {
            key: targets
            for (key, kind), targets in self._targets.items()
            if kind == "alias" or not (key in self._revisions or (key, "alias") in self._targets)
        }

    def _rows(self, *conditions: Any) -> list[Any]:
        query = select(graph_names).filter_by(collection_id=self._corpus.scope.collection_id)
        rows = self._corpus.database.rows(query.where(*conditions).limit(_MOST_ROWS))
        self.truncated |= len(rows) == _MOST_ROWS
        seen = self._visible({row.revision_id for row in rows})
        rows = [row for row in rows if row.revision_id in seen]
        hidden = self._hidden_sources([row for row in rows if row.source])
        return [row for row in rows if row.source not in hidden]

    def _visible(self, revision_ids: Collection[int]) -> set[int]:
        if new := [one for one in revision_ids if one not in self._seen]:
            self._seen |= dict.fromkeys(new, False) | dict.fromkeys(self._corpus.visible(new), True)
        return {one for one in revision_ids if self._seen[one]}

    def _hidden_sources(self, rows: list[Any]) -> set[str]:
        """A triple that names a document of the collection as its source shares its fate."""
        if not rows:
            return set()
        query = select(*revisions.c["id", "document_id"]).where(
            revisions.c.collection_id == self._corpus.scope.collection_id,
            revisions.c.document_id.in_({row.source for row in rows}),
            revisions.c.state.in_([*LIVE, "removed"]),
        )
        held = {row.id: row.document_id for row in self._corpus.database.rows(query)}
        deleted = {row.source for row in rows if row.source_deleted}
        shown = {held[one] for one in self._visible(held)}
        return deleted.union(held.values()) - shown
