"""Turns at something that all replicas share, first come, first served.

The line is in SQL, so an empty Redis changes nothing. A place is leased, so a dead replica's frees.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import SQLAlchemyError

from corrag.store.database import Database
from corrag.store.jobs import LEASE_SECONDS
from corrag.store.schema.jobs import places

_LOOK_SECONDS = 0.05
_RENEW_SECONDS = 1
_log = logging.getLogger("corrag.lines")


class Line:
    def __init__(self, database: Database, name: str, at_once: int) -> None:
        self._database, self._name, self._at_once = database, name, at_once
        self._mine: dict[int, threading.Event] = {}
        self._change = threading.Event()
        threading.Thread(target=self._tend, daemon=True).start()

    @contextmanager
    def place(self) -> Iterator[threading.Event]:
        """Joins the line. The event is set once it is this place's turn."""
        joined = insert(places).values(line=self._name, lease=time.time() + LEASE_SECONDS)
        with self._database.write() as connection:
            self._database.serialize(connection, self._name)  # so ids appear in their order
            number = connection.execute(joined.returning(places.c.id)).scalar_one()
            front = self._front(connection)
        self._mine[number] = turn = threading.Event()
        if number in front:
            turn.set()
        else:
            self._change.set()
        try:
            yield turn
        finally:
            del self._mine[number]
            with contextlib.suppress(SQLAlchemyError), self._database.write() as connection:
                over = (places.c.id == number) | (places.c.lease < time.time() - 10 * LEASE_SECONDS)
                connection.execute(delete(places).where(over))
            self._change.set()

    def _front(self, connection: Connection) -> set[int]:
        live = select(places.c.id).filter_by(line=self._name).where(places.c.lease > time.time())
        return set(connection.scalars(live.order_by(places.c.id).limit(self._at_once)))

    def _waiting(self) -> dict[int, threading.Event]:
        return {number: turn for number, turn in self._mine.copy().items() if not turn.is_set()}

    def _tend(self) -> None:
        """One thread renews and looks ahead for all of this process's places."""
        renewed = time.monotonic()
        while True:
            self._change.wait(_LOOK_SECONDS if self._waiting() else _RENEW_SECONDS)
            self._change.clear()
            try:
                if time.monotonic() - renewed >= _RENEW_SECONDS:
                    renewed = time.monotonic()
                    self._renew()
                self._admit()
            except SQLAlchemyError:
                _log.exception("the line could not be read")
                time.sleep(_RENEW_SECONDS)

    def _renew(self) -> None:
        if numbers := list(self._mine):
            with self._database.write() as connection:
                mine = update(places).where(places.c.id.in_(numbers))
                connection.execute(mine.values(lease=time.time() + LEASE_SECONDS))

    def _admit(self) -> None:
        if waiting := self._waiting():
            with self._database.read() as connection:
                front = self._front(connection)
            for number in sorted(front & waiting.keys()):
                waiting[number].set()
