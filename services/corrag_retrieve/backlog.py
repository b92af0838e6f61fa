"""The indexer's side of SQL: what is left to do, and the record of what was done."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from corrag.store.collections import LIVE, bump_version
from corrag.store.database import Database
from corrag.store.graph import drop_facts, orphan_triples
from corrag.store.parking import PARKED_REVISION
from corrag.store.past_answers import mark_answers
from corrag.store.schema import (
    contents,
    indexes,
    job_revisions,
    jobs,
    passages,
    revisions,
    tables,
    terms,
)
from corrag.store.uploads import BLANK, STANDING

STORED, WORDED, EMBEDDED = range(3)
_UNSETTLED = ("received", "parsed", "keyword", "removed")
_AWAITING = {STORED: "parsed", WORDED: "keyword"}
"""The state of a revision whose passages are being taken on from each stage."""
_WINDOW = 256
_PURGED_AT_ONCE = 2_000


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def index_name(self) -> str | None:
        """The index that the passages' stages speak of."""
        with self._database.read() as connection:
            name: str | None = connection.scalar(select(indexes.c.name))
        return name

    def indexed(self) -> int:
        """How many points that index holds at the least."""
        query = select(func.count()).select_from(passages.join(revisions))
        query = query.where(passages.c.stage > STORED, revisions.c.state.in_(STANDING))
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def start_over(self) -> None:
        """Disown the index, and mark everything for indexing again."""
        with self._database.write(patient=True) as connection:
            connection.execute(delete(indexes))
            connection.execute(update(passages).values(stage=STORED))
            connection.execute(update(revisions).filter_by(state="ready").values(state="keyword"))

    def adopt(self, index_name: str) -> None:
        with self._database.write() as connection:
            connection.execute(insert(indexes).values(name=index_name))

    def pending(self) -> bool:
        unindexed = exists().where(revisions.c.state.in_(["parsed", "keyword"]), ~PARKED_REVISION)
        unindexed_or_removed = unindexed | exists().where(revisions.c.state == "removed")
        unfinished = exists().where(jobs.c.state == "running", jobs.c.lease.is_(None))
        with self._database.read() as connection:
            return bool(connection.scalar(select(unindexed_or_removed | unfinished)))

    def waiting(self, stage: int, limit: int) -> list[Any]:
        """The newest revisions' first, so that a small upload does not wait behind a large one."""
        return self._passages(_newest(_AWAITING[stage]), stage, limit)

    def unworded_in_force(self, limit: int) -> Iterator[list[Any]]:
        """After `start_over`. Each batch must be marked as worded before the next is taken."""
        with self._database.read() as connection:
            ids = connection.scalars(select(revisions.c.id).filter_by(state="keyword")).all()
        for start in range(0, len(ids), _WINDOW):
            while rows := self._passages(ids[start : start + _WINDOW], STORED, limit):
                yield rows

    def mark_worded(self, rows: Sequence[Any], words: Sequence[Mapping[str, str]]) -> None:
        """`words` maps each passage's terms to a spelling of them."""
        found = {row.id: (row, one) for row, one in zip(rows, words, strict=True)}
        uncounted = select(passages.c.id).where(
            passages.c.id.in_(found), passages.c.terms.is_(None)
        )
        with self._database.write() as connection:
            new = connection.scalars(uncounted.with_for_update()).all()
            self._count(connection, (found[one] for one in new), +1)
            connection.execute(
                update(passages).where(passages.c.id == bindparam("key")).values(stage=WORDED),
                [{"key": key, "terms": list(one)} for key, (_, one) in found.items()],
            )

    def mark_embedded(self, passage_ids: Sequence[int]) -> None:
        with self._database.write() as connection:
            done = update(passages).where(passages.c.id.in_(passage_ids))
            connection.execute(done.values(stage=EMBEDDED))

    def promote(self) -> bool:
        """Put revisions in force once they are worded, and call them ready once embedded."""
        worded, embedded = self._past(STORED), self._past(WORDED)
        if not worded and not embedded:
            return False
        with self._database.write() as connection:
            for collection_id in sorted({row.collection_id for row in [*worded, *embedded]}):
                bump_version(connection, collection_id)
            for row in worded:
                _replace_earlier(connection, row)
            ready = revisions.c.id.in_([row.id for row in embedded]), revisions.c.state.in_(LIVE)
            connection.execute(update(revisions).where(*ready).values(state="ready"))
        return True

    def removed(self, limit: int) -> list[Any]:
        query = select(*revisions.c["id", "collection_id", "audience"])
        query = query.filter_by(state="removed").limit(limit)
        with self._database.read() as connection:
            return list(connection.execute(query))

    def purge(self, removed: Sequence[Any]) -> None:
        """Leave nothing of these revisions but the ids that their jobs report.

        A large one takes several calls, and is among the `removed` until the last.
        """
        collection_of = {row.id: row.collection_id for row in removed}
        with self._database.write() as connection:
            if self._drop_passages(connection, removed) == _PURGED_AT_ONCE:
                return
            unused = terms.c.collection_id.in_(set(collection_of.values())), terms.c.passages <= 0
            connection.execute(delete(terms).where(*unused))
            for table in (contents, tables):
                connection.execute(delete(table).where(table.c.revision_id.in_(collection_of)))
            drop_facts(connection, collection_of)
            orphan_triples(connection, collection_of)
            mark_answers(connection, collection_of)
            purged = update(revisions).where(revisions.c.id.in_(collection_of))
            connection.execute(purged.values(state="purged", **BLANK))
        self._database.drop_journal()

    def jobs(self, settled: bool) -> list[str]:
        """The jobs that were left to the indexer: those with nothing left to do, or the others."""
        unsettled = exists().select_from(job_revisions.join(revisions))
        unsettled = unsettled.where(
            job_revisions.c.job_id == jobs.c.id, revisions.c.state.in_(_UNSETTLED)
        )
        query = select(jobs.c.id).filter_by(state="running", lease=None)
        with self._database.read() as connection:
            return list(connection.scalars(query.where(~unsettled if settled else unsettled)))

    def _passages(self, revision_ids: Any, stage: int, limit: int) -> list[Any]:
        wanted = passages.c.revision_id.in_(revision_ids), passages.c.stage == stage
        batch = select(passages).where(*wanted).order_by(passages.c.revision_id.desc())
        rows = batch.limit(limit).subquery()
        owner = revisions.c[
            "collection_id", "document_id", "title", "metadata", "routes", "audience"
        ]
        query = select(rows, *owner).join(revisions, revisions.c.id == rows.c.revision_id)
        with self._database.read() as connection:
            return list(connection.execute(query))

    def _past(self, stage: int) -> list[Any]:
        """The revisions that waited for passages at this stage, and have none left there."""
        behind = exists().where(passages.c.revision_id == revisions.c.id, passages.c.stage <= stage)
        query = select(*revisions.c["id", "collection_id", "document_id"]).order_by("id")
        query = query.where(revisions.c.id.in_(_newest(_AWAITING[stage])), ~behind)
        with self._database.read() as connection:
            return list(connection.execute(query))

    def _drop_passages(self, connection: Connection, removed: Sequence[Any]) -> int:
        by_id = {row.id: row for row in removed}
        some = select(passages.c.id).where(passages.c.revision_id.in_(by_id))
        gone = delete(passages).where(passages.c.id.in_(some.limit(_PURGED_AT_ONCE)))
        rows = connection.execute(gone.returning(*passages.c["revision_id", "terms"])).all()
        words = ((by_id[one], dict.fromkeys(keys, "")) for one, keys in rows if keys)
        self._count(connection, words, -1)
        return len(rows)

    def _count(
        self, connection: Connection, found: Iterable[tuple[Any, Mapping[str, str]]], sign: int
    ) -> None:
        """`found` pairs a passage's words with a row that has its collection and audience."""
        keys = ["collection_id", "term", "audience"]
        counts: Counter[tuple[int, str, str]] = Counter()
        spelling: dict[tuple[int, str, str], str] = {}
        for row, words in found:
            keyed = {(row.collection_id, key, row.audience): word for key, word in words.items()}
            counts.update(keyed.keys())
            spelling |= keyed
        rows = [
            dict(zip(keys, key, strict=True), word=spelling[key], passages=sign * n)
            for key, n in sorted(counts.items())
        ]
        statement = self._database.upsert(terms)
        total = {"passages": terms.c.passages + statement.excluded.passages}
        if rows:
            connection.execute(
                statement.on_conflict_do_update(index_elements=keys, set_=total), rows
            )


def _newest(state: str) -> Any:
    """Looking no further than these keeps a step's cost apart from the size of the backlog."""
    query = select(revisions.c.id).filter_by(state=state).where(~PARKED_REVISION)
    return query.order_by(revisions.c.id.desc()).limit(_WINDOW).correlate(None)


def _replace_earlier(connection: Connection, row: Any) -> None:
    promoted = update(revisions).filter_by(id=row.id, state="parsed").values(state="keyword")
    if connection.execute(promoted).rowcount:
        connection.execute(
            update(revisions)
            .filter_by(collection_id=row.collection_id, document_id=row.document_id)
            .where(revisions.c.id < row.id, revisions.c.state.in_(STANDING))
            .values(state="removed")
        )
