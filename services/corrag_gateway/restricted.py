"""What an upload may not do to restricted documents."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from corrag.errors import Conflict, Forbidden, InvalidInput
from corrag.groups import Groups, audience_of, may_read, stated_groups
from corrag.store.schema import revisions
from corrag.store.uploads import STANDING, Upload

_LONGEST_AUDIENCE = 2_000
"""In bytes. It is part of a key of `terms`, and PostgreSQL bounds those."""


def check_groups(uploads: Sequence[Upload], groups: Groups) -> None:
    for upload in uploads:
        audience = audience_of(upload.metadata)
        if len(audience.encode()) > _LONGEST_AUDIENCE:
            raise InvalidInput(
                f"The groups of {upload.document_id!r} take over {_LONGEST_AUDIENCE:,} bytes."
            )
        if not may_read(groups, audience):
            raise Forbidden(f"This key is in none of the access groups of {upload.document_id!r}.")


def check_replacements(
    connection: Connection, collection_id: int, uploads: Sequence[Upload], groups: Groups
) -> None:
    """A restricted document is not replaced by an outsider, nor opened by an oversight."""
    by_id = {one.document_id: one for one in uploads}
    query = select(*revisions.c["document_id", "audience"]).filter_by(collection_id=collection_id)
    query = query.where(revisions.c.document_id.in_(by_id), revisions.c.state.in_(STANDING))
    for document_id, audience in connection.execute(query.where(revisions.c.audience != "")).all():
        if not may_read(groups, audience):
            raise Conflict(f"This key cannot use the id {document_id!r}. Choose another.")
        if stated_groups(by_id[document_id].metadata) is None:
            raise Conflict(
                f"{document_id!r} is restricted. Give its `access_groups` again in the metadata, "
                "or give them as empty to open it."
            )
