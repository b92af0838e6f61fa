"""Connections, transactions and migrations, on SQLite or PostgreSQL. No wait is endless."""

import json
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, Table, create_engine, event, exc, func, inspect, select
from sqlalchemy.dialects import postgresql, sqlite

from corrag.errors import SetupError
from corrag.settings import Settings

_VERSIONS = Path(__file__).with_name("migrations") / "versions"
_PRAGMAS = (
    "journal_mode=WAL",
    "journal_size_limit=16000000",
    "synchronous=NORMAL",
    "foreign_keys=ON",
    "secure_delete=ON",
)


class Database:
    def __init__(self, url: str, timeout: float = 30) -> None:
        self._sqlite, self._timeout = url.startswith("sqlite"), timeout
        self.engine = create_engine(
            url,
            connect_args={"timeout": timeout} if self._sqlite else {},
            json_serializer=partial(json.dumps, ensure_ascii=False),
            hide_parameters=True,
            pool_pre_ping=not self._sqlite,
            max_overflow=20,
            pool_timeout=timeout,
        )
        self._writer = threading.Lock()
        if self._sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        else:
            from corrag.store.postgres import connect  # needs the `postgres` extra

            event.listen(self.engine, "do_connect", partial(connect, timeout))

    @classmethod
    def of(cls, settings: Settings) -> "Database":
        if settings.database_url:
            return cls(settings.database_url.get_secret_value(), settings.database_timeout)
        return cls(f"sqlite:///{settings.data_dir / 'corrag.db'}", settings.database_timeout)

    @classmethod
    def ready(cls, settings: Settings) -> "Database":
        """Reachable, and with this version's tables."""
        try:
            if not settings.database_url:
                settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            database = cls.of(settings)
            database.migrate()
        except (exc.SQLAlchemyError, ImportError, OSError) as error:
            raise SetupError(
                f"The database could not be opened ({type(error).__name__}). Check "
                "CORRAG_DATABASE_URL or the data folder; PostgreSQL needs the `postgres` extra."
            ) from error
        return database

    def read(self) -> Connection:
        return self.engine.connect()

    def rows(self, query: Any) -> list[Any]:
        with self.read() as connection:
            return list(connection.execute(query))

    @contextmanager
    def write(self, patient: bool = False) -> Iterator[Connection]:
        """`patient` lifts PostgreSQL's time limits, for a statement that rewrites a whole table."""
        with self._turn() if self._sqlite else nullcontext(), self.engine.begin() as connection:
            if self._sqlite:  # a reader that turns writer fails at once instead of waiting
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            driver: Any = connection.connection.driver_connection
            with driver.patient() if patient and not self._sqlite else nullcontext():
                yield connection

    def serialize(self, connection: Connection, name: str) -> None:
        """Wait for other writers that gave this name. SQLite has one writer at a time anyway."""
        if not self._sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))

    def upsert(self, table: Table) -> Any:
        """An INSERT that takes `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return (sqlite if self._sqlite else postgresql).insert(table)

    def drop_journal(self) -> None:
        """Empty SQLite's log, where deleted rows would otherwise linger."""
        if self._sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def migrate(self) -> None:
        """Any number of processes may call this at once. One does the work, in one transaction."""
        # SQLite refuses, without waiting, a second process that turns a new file's log on.
        with FileLock(f"{self.engine.url.database}.lock") if self._sqlite else nullcontext():
            with self.read() as connection:
                if _up_to_date(connection):
                    return
            with self.write(patient=True) as connection:
                self.serialize(connection, "corrag.migrate")
                if not _up_to_date(connection):
                    upgrade(connection)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's waiting writers poll, and many of them starve each other. Threads queue here."""
        if not self._writer.acquire(timeout=self._timeout):
            raise exc.OperationalError(None, None, TimeoutError("database is locked"))
        try:
            yield
        finally:
            self._writer.release()


def known_schemas() -> list[str]:
    """Oldest first. A migration's file name begins with its revision, so this needs no Alembic."""
    return sorted(path.name.partition("_")[0] for path in _VERSIONS.glob("[0-9]*.py"))


def schema_of(connection: Connection) -> str | None:
    """None for a database without corrag's tables."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in (known := known_schemas()):
        raise SetupError(
            f"The database is from a newer corrag (schema {found}; this one knows up to "
            f"{known[-1]}). Upgrade corrag, or restore a backup into an empty database."
        )
    return str(found) if found else None


def _up_to_date(connection: Connection) -> bool:
    return schema_of(connection) == known_schemas()[-1]


def upgrade(connection: Connection, schema: str = "head") -> None:
    from alembic import command, config  # slow to import

    settings = config.Config()
    settings.set_main_option("script_location", "corrag.store:migrations")
    settings.attributes["connection"] = connection
    command.upgrade(settings, schema)


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
