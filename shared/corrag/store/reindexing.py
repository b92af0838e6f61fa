"""Hands indexed documents back to the running indexer, a few at a time."""

import time
from collections.abc import Iterator, Sequence

from sqlalchemy import func, select, update

from corrag.errors import Unavailable
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import passages, revisions

_GROUP = 100
_POLL_SECONDS = 0.25


class Reindexing:
    """A point is overwritten in place. Only its own group is, for a while, found by words alone."""

    def __init__(self, database: Database, patience: float = 120) -> None:
        self._database, self._patience = database, patience
        live = select(revisions.c.id).where(revisions.c.state.in_(LIVE)).order_by("id")
        with database.read() as connection:
            self.revision_ids = connection.scalars(live).all()

    def run(self) -> Iterator[int]:
        """Gives the number of documents in each group as it is finished."""
        for start in range(0, len(self.revision_ids), _GROUP):
            group = self.revision_ids[start : start + _GROUP]
            self._hand_back(group)
            self._await(group)
            yield len(group)

    def _hand_back(self, group: Sequence[int]) -> None:
        """One that is not ready is in the indexer's hands already."""
        ready = update(revisions).where(revisions.c.id.in_(group)).filter_by(state="ready")
        with self._database.write(patient=True) as connection:
            ids = connection.scalars(ready.values(state="keyword").returning(revisions.c.id)).all()
            theirs = update(passages).where(passages.c.revision_id.in_(ids))
            connection.execute(theirs.values(stage=0))

    def _await(self, group: Sequence[int]) -> None:
        left = select(func.count()).where(revisions.c.id.in_(group), revisions.c.state == "keyword")
        seen, looked = self._backlog(), time.monotonic()
        while True:
            with self._database.read() as connection:
                if not connection.scalar(left):
                    return
            if time.monotonic() - looked > self._patience:
                before, seen, looked = seen, self._backlog(), time.monotonic()
                if seen == before:
                    raise Unavailable(
                        "Nothing is being indexed. Check that retrieve runs and what its log "
                        "says, then run this again."
                    )
            time.sleep(_POLL_SECONDS)

    def _backlog(self) -> tuple[object, ...]:
        """Changes with every batch that the indexer finishes, a new upload's included."""
        query = select(func.count(), func.sum(passages.c.stage)).join_from(passages, revisions)
        query = query.where(revisions.c.state.in_(["parsed", "keyword", "removed"]))
        with self._database.read() as connection:
            return tuple(connection.execute(query).one())
