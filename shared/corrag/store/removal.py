"""Deletes a collection: first its documents, through the indexer, and then all else."""

from sqlalchemy import delete, exists, select, update

from corrag.errors import Conflict
from corrag.messages import Message
from corrag.store import jobs
from corrag.store.collections import CollectionRow, bump_version
from corrag.store.database import Database
from corrag.store.schema import collections, metadata, revisions

_EMPTY = ("purged", "failed")


def remove_documents(database: Database, collection: CollectionRow, timeout: float) -> str | None:
    """Hide them all at once. The job, if there are any, ends when nothing of them is left."""
    held = update(revisions).filter_by(collection_id=collection.id)
    held = held.where(revisions.c.state.not_in(_EMPTY)).values(state="removed")
    with database.write(patient=True) as connection:
        bump_version(connection, collection.id)
        if not (removed := connection.scalars(held.returning(revisions.c.id)).all()):
            return None
        job = jobs.create(
            connection,
            collection.tenant,
            "delete",
            Message(),
            timeout,
            None,
            collection_id=collection.id,
        )
        jobs.link(connection, job.job_id, removed)
    return job.job_id


def drop_collection(database: Database, collection_id: int) -> None:
    """With its rows in every table that has a `collection_id` or a `revision_id`."""
    here = revisions.c.collection_id == collection_id
    with database.write(patient=True) as connection:
        connection.execute(select(collections).filter_by(id=collection_id).with_for_update())
        if connection.scalar(select(exists().where(here, revisions.c.state.not_in(_EMPTY)))):
            raise Conflict("Documents were added while the collection was emptied, so it stays.")
        for table in reversed(metadata.sorted_tables):
            if "collection_id" in table.c:
                connection.execute(delete(table).filter_by(collection_id=collection_id))
            elif "revision_id" in table.c:
                theirs = table.c.revision_id.in_(select(revisions.c.id).where(here))
                connection.execute(delete(table).where(theirs))
        connection.execute(delete(collections).filter_by(id=collection_id))
    database.drop_journal()
