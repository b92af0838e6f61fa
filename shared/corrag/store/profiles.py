"""The facts that users have stated about themselves, by tenant and user."""

import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, func, insert, select

from corrag.schemas import Fact
from corrag.store.database import Database
from corrag.store.schema import jobs
from corrag.store.schema.memory import facts

Change = Callable[[list[Fact]], list[Fact]]


@dataclass(frozen=True)
class Person:
    tenant: str
    user_id: str


class Profiles:
    """A pack reads and writes its own slots, and leaves those of other packs alone."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def facts(self, person: Person, slots: Collection[str]) -> list[Fact]:
        with self._database.read() as connection:
            return _read(connection, person, slots)

    def change(self, person: Person, slots: Collection[str], change: Change) -> None:
        with self._database.write() as connection:
            hold(connection, person)
            rewrite(connection, person, slots, change)

    def erase(self, person: Person) -> None:
        """With every question and answer of theirs, those under way included."""
        with self._database.write() as connection:
            hold(connection, person)
            connection.execute(delete(facts).filter_by(**vars(person)))
            connection.execute(delete(jobs).filter_by(**vars(person), kind="ask"))
        self._database.drop_journal()

    def forget_before(self, moment: float) -> None:
        with self._database.write() as connection:
            connection.execute(delete(facts).where(facts.c.stated < moment))


def hold(connection: Connection, person: Person) -> None:
    """Wait for this profile's other writers. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        key = func.hashtext(person.tenant), func.hashtext(person.user_id)
        connection.execute(select(func.pg_advisory_xact_lock(*key)))


def rewrite(connection: Connection, person: Person, slots: Collection[str], change: Change) -> None:
    before = _read(connection, person, slots)
    after = change(list(before))
    gone = [one.id for one in before if one not in after]
    connection.execute(delete(facts).where(facts.c.id.in_(gone)))
    rows = [
        vars(person)
        | one.model_dump(include={"slot", "concept", "value", "quote"})
        | {"id": one.id or uuid.uuid4().hex, "stated": one.stated_at.timestamp()}
        for one in after
        if one not in before
    ]
    if rows:
        connection.execute(insert(facts), rows)


def _read(connection: Connection, person: Person, slots: Collection[str]) -> list[Fact]:
    query = select(facts).filter_by(**vars(person)).where(facts.c.slot.in_(list(slots)))
    rows = connection.execute(query.order_by(*facts.c["stated", "slot", "value"])).mappings()
    return [Fact(**row, stated_at=datetime.fromtimestamp(row["stated"], UTC)) for row in rows]
