"""`Idempotency-Key`: a request that is sent again gets the job that it started the first time."""

import contextlib
import hashlib
import json
from collections.abc import Callable
from typing import Annotated

from fastapi import Header
from sqlalchemy import Connection, select

from corrag.errors import InvalidInput
from corrag.store.database import Database
from corrag.store.schema.access import receipts

IdempotencyKey = Annotated[
    str | None,
    Header(min_length=1, max_length=255, description="Any unique text. It makes a resend safe."),
]
Note = Callable[[Connection, str], None]
"""Called with a new job's id, in the transaction that creates it."""


def no_note(connection: Connection, job_id: str) -> None:
    """For a request that came with no `Idempotency-Key`."""


class _Overtaken(Exception):
    """A copy of the request was accepted meanwhile. Raising this undoes the second job."""


class Receipt:
    def __init__(self, database: Database, key_id: str, header: str | None) -> None:
        self._database = database
        self._name = _digest([key_id, header]) if header else None

    def once(self, request: Callable[[], object], submit: Callable[[Note], str]) -> str:
        """The id of the request's job. `request` gives what a resend must repeat."""
        if self._name is None:
            return submit(no_note)
        asked = _digest(request())

        def note(connection: Connection, job_id: str) -> None:
            row = self._database.upsert(receipts).values(
                name=self._name, request=asked, job_id=job_id
            )
            if not connection.scalar(row.on_conflict_do_nothing().returning(receipts.c.job_id)):
                raise _Overtaken

        while True:
            with contextlib.suppress(_Overtaken):
                return self._earlier(asked) or submit(note)

    def _earlier(self, asked: str) -> str | None:
        with self._database.read() as connection:
            row = connection.execute(select(receipts).filter_by(name=self._name)).first()
        if row and row.request != asked:
            raise InvalidInput("This Idempotency-Key was used for another request. Send a new one.")
        return row.job_id if row else None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
