"""A document's way in and out: accepted as bytes, stored as parsed, marked for removal."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, exists, func, insert, select, update

from corrag import schemas
from corrag.digests import upload_digest
from corrag.documents import Document
from corrag.editions import effective_date, superseded_ids
from corrag.errors import NotFound
from corrag.graph.facts import Fact
from corrag.groups import Groups, audience_of
from corrag.messages import Message
from corrag.store import jobs
from corrag.store.audiences import readable
from corrag.store.collections import LIVE, CollectionRow, bump_version, line_up
from corrag.store.database import Database
from corrag.store.graph import add_facts, drop_facts, facts_stored
from corrag.store.schema import collections, contents, job_revisions, passages, revisions
from corrag.store.schema import jobs as job_rows
from corrag.store.table_rows import store_tables

STANDING = ("received", "parsed", *LIVE)
"""The states of a revision that is, or is about to be, the document."""
BLANK: dict[str, Any] = {
    "title": "",
    "digest": "",
    "metadata": {},
    "writer_groups": None,
    "supersedes": None,
    "warnings": [],
}
"""What is left of a revision that failed or was purged, beside the id that its job reports."""
_BATCH, _FACT_BATCH = 5_000, 2_000
_BREATH_SECONDS = 0.1
"""As long as a waiting SQLite writer sleeps between its tries."""


@dataclass(frozen=True)
class Upload:
    document_id: str
    file: bytes
    title: str = ""
    media_type: str | None = None
    metadata: schemas.Metadata = field(default_factory=dict)

    def digest(self) -> str:
        content = hashlib.sha256(self.file).digest()
        return upload_digest(content, self.title, self.media_type, self.metadata)


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database

    def accept(
        self,
        collection: CollectionRow,
        uploads: Sequence[Upload],
        message: Message,
        timeout: float,
        owner: str | None = None,
        groups: Groups = None,
        vet: Callable[[Connection, str], None] = lambda connection, job_id: None,
    ) -> Message:
        """Store the files and their job at once. Revisions take effect in this order.

        `vet` runs in the transaction, while no other writer can, and may refuse by raising.
        """
        whose: dict[str, Any] = {"collection_id": collection.id, "owner": owner}
        with self._database.write() as connection:
            line_up(connection, collection.id)
            message = jobs.create(
                connection, collection.tenant, "upload", message, timeout, **whose
            )
            vet(connection, message.job_id)
            links = [
                {"job_id": message.job_id, **_add(connection, collection.id, upload, groups)}
                for upload in uploads
            ]
            connection.execute(insert(job_revisions), links)
        return message

    def remove(
        self,
        collection: CollectionRow,
        document_id: str,
        timeout: float,
        owner: str | None = None,
        groups: Groups = None,
    ) -> str:
        """Hide a document at once. The job that is returned ends when nothing of it is left."""
        whose = {"collection_id": collection.id, "owner": owner}
        with self._database.write() as connection:
            bump_version(connection, collection.id)
            removed = connection.scalars(
                update(revisions)
                .filter_by(collection_id=collection.id, document_id=document_id)
                .where(revisions.c.state.in_(STANDING), readable(groups))
                .values(state="removed")
                .returning(revisions.c.id)
            ).all()
            if not removed:
                raise NotFound(f"There is no document {document_id!r} in {collection.name!r}.")
            job = jobs.create(
                connection, collection.tenant, "delete", Message(), timeout, None, **whose
            )
            jobs.link(connection, job.job_id, removed)
        return job.job_id

    def unparsed(self, job_id: str) -> list[int]:
        query = _of_job(job_id, revisions.c.id).where(revisions.c.state == "received")
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def load(self, revision_id: int) -> Upload | None:
        """The file, unless it has been parsed or removed meanwhile."""
        query = select(revisions, contents.c.file).join(contents)
        query = query.where(revisions.c.id == revision_id, revisions.c.state == "received")
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None:
            return None
        return Upload(row.document_id, row.file, row.title, row.media_type, row.metadata)

    def pack_of(self, revision_id: int) -> str:
        query = select(collections.c.pack).join(revisions).where(revisions.c.id == revision_id)
        with self._database.read() as connection:
            return str(connection.execute(query).scalar_one())

    def store(self, revision_id: int, document: Document, facts: Sequence[Fact] = ()) -> None:
        """In short transactions, so that a large file holds nobody up. A repeat resumes."""
        while self._store_facts(revision_id, facts) or self._store_some(revision_id, document):
            time.sleep(_BREATH_SECONDS)

    def reject(self, revision_id: int, problem: schemas.Problem) -> None:
        """An unreadable file fails alone, and the revision before it stays in force."""
        failed = {"state": "failed", "error": problem.model_dump(), **BLANK}
        with self._database.write() as connection:
            if _advance(connection, revision_id, **failed):
                for table in (contents, passages):
                    connection.execute(table.delete().filter_by(revision_id=revision_id))
                drop_facts(connection, [revision_id])

    def abandoned(self) -> list[int]:
        """Files that were never read, and whose jobs have ended for good."""
        may_run = (job_rows.c.state == "running") | job_rows.c.parked.is_not(None)
        awaited = exists().select_from(job_revisions.join(job_rows))
        awaited = awaited.where(job_revisions.c.revision_id == revisions.c.id, may_run)
        query = select(revisions.c.id).filter_by(state="received").where(~awaited)
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def report_progress(self, revision_id: int, share: float) -> None:
        with self._database.write() as connection:
            _advance(connection, revision_id, progress=share)

    def status(self, job_id: str) -> tuple[float, list[schemas.UploadedDocument]]:
        """How far a job is, with parsing and each stage of indexing counted as a third."""
        stage = select(func.avg(passages.c.stage)).where(passages.c.revision_id == revisions.c.id)
        query = _of_job(job_id, revisions, job_revisions.c.unchanged, stage.label("stage"))
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        shares = [
            (row.progress + float(row.stage or 0)) / 3 if row.state in STANDING[:3] else 1
            for row in rows
        ]
        documents = [
            schemas.UploadedDocument(
                id=row.document_id,
                state="removed" if row.state == "purged" else row.state,
                unchanged=row.unchanged,
                error=row.error,
                warnings=row.warnings,
            )
            for row in rows
        ]
        return sum(shares) / len(shares), documents

    def _store_facts(self, revision_id: int, facts: Sequence[Fact]) -> bool:
        """True while there are more to store."""
        if not facts:
            return False
        with self._database.write() as connection:
            if not _advance(connection, revision_id, progress=1):
                return False
            start = facts_stored(connection, revision_id)
            add_facts(self._database, connection, revision_id, facts[start : start + _FACT_BATCH])
        return start + _FACT_BATCH < len(facts)

    def _store_some(self, revision_id: int, document: Document) -> bool:
        """True while there is more to store."""
        owner = {"revision_id": revision_id}
        with self._database.write() as connection:
            if not _advance(connection, revision_id, progress=1):
                return False
            last = connection.scalar(select(func.max(passages.c.position)).filter_by(**owner))
            start = 0 if last is None else last + 1
            rows = [
                {**owner, "position": position, "stage": 0, **passage.model_dump()}
                for position, passage in enumerate(document.passages[start : start + _BATCH], start)
            ]
            if rows:
                connection.execute(insert(passages), rows)
            more = start + len(rows) < len(document.passages)
            if not more:
                _complete(connection, revision_id, document)
        return more


def _complete(connection: Connection, revision_id: int, document: Document) -> None:
    store_tables(connection, revision_id, document.tables)
    read = update(contents).filter_by(revision_id=revision_id)
    connection.execute(read.values(text=document.text, file=None))
    parsed = {
        "title": document.title,
        "warnings": document.warnings,
        "routes": document.routes or None,
    }
    _advance(connection, revision_id, state="parsed", **parsed)


def _of_job(job_id: str, *columns: Any) -> Any:
    query = select(*columns).select_from(revisions.join(job_revisions))
    return query.where(job_revisions.c.job_id == job_id).order_by(revisions.c.id)


def _add(
    connection: Connection, collection_id: int, upload: Upload, groups: Groups
) -> dict[str, object]:
    key = {"collection_id": collection_id, "document_id": upload.document_id}
    newest = connection.execute(
        select(revisions.c.id, revisions.c.digest)
        .filter_by(**key)
        .where(revisions.c.state.in_(STANDING))
        .order_by(revisions.c.id.desc())
    ).first()
    digest = upload.digest()
    if newest and newest.digest == digest:
        return {"revision_id": newest.id, "unchanged": True}
    row = {
        "state": "received",
        "digest": digest,
        "title": upload.title,
        "media_type": upload.media_type,
        "metadata": upload.metadata,
        "audience": audience_of(upload.metadata),
        "writer_groups": groups,
        "effective_date": effective_date(upload.metadata),
        "supersedes": superseded_ids(upload.metadata) or None,
        "warnings": [],
        "progress": 0,
    }
    revision_id = connection.scalar(insert(revisions).returning(revisions.c.id), key | row)
    connection.execute(insert(contents), {"revision_id": revision_id, "file": upload.file})
    return {"revision_id": revision_id, "unchanged": False}


def _advance(connection: Connection, revision_id: int, **values: object) -> bool:
    statement = update(revisions).filter_by(id=revision_id, state="received").values(**values)
    return connection.execute(statement).rowcount > 0
