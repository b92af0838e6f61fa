"""The SQL tables. A change here needs a migration in `migrations/versions`."""

from corrag.store.schema import access, cache, feedback, graph, memory, pages
from corrag.store.schema.base import Id, metadata
from corrag.store.schema.documents import (
    collections,
    contents,
    indexes,
    passages,
    revisions,
    tables,
    terms,
)
from corrag.store.schema.jobs import job_revisions, jobs

__all__ = [
    "Id",
    "access",
    "cache",
    "collections",
    "contents",
    "feedback",
    "graph",
    "indexes",
    "job_revisions",
    "jobs",
    "memory",
    "metadata",
    "pages",
    "passages",
    "revisions",
    "tables",
    "terms",
]
