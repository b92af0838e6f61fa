"""Copies every table and the users' packs out and back, between SQLite and PostgreSQL alike."""

import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel
from sqlalchemy import JSON, Connection, LargeBinary, MetaData, Table, exc, func, select, text

from corrag import __version__
from corrag.errors import Conflict, InvalidInput, NotFound, SetupError
from corrag.store import backup_file
from corrag.store.backup_file import Header, PackFile, Row, TableStart, damaged
from corrag.store.database import Database, known_schemas, schema_of, upgrade
from corrag.store.schema import collections, indexes, metadata
from corrag.store.schema.jobs import places

_VERSION_TABLE = "alembic_version"
_PACK_FILES = ("[!.]*.[tT][oO][mM][lL]", "[!.]*/[!.]*.[tT][oO][mM][lL]")
_BATCH_BYTES = 1 << 20
_FETCHED_ROWS, _FETCHED_FILES = 200, 4


def back_up(database: Database, packs: Path, file: IO[bytes]) -> Counter[str]:
    """One moment of a database that may be in use. Gives each table's number of rows."""
    rows: Counter[str] = Counter()
    with _snapshot(database) as connection:
        backup_file.write(file, _contents(connection, packs, rows))
    return rows


def restore(
    database: Database, packs: Path, file: IO[bytes], replace: bool = False
) -> Counter[str]:
    """In one transaction, so a bad file changes nothing. Gives each table's number of rows."""
    header, items = backup_file.read(file)
    if header.migration not in known_schemas():
        raise InvalidInput(
            f"The backup is from a newer corrag ({header.corrag}). Upgrade corrag to restore it."
        )
    with database.write(patient=True) as connection:
        database.serialize(connection, "corrag.migrate")
        _clear(connection, replace)
        upgrade(connection, header.migration)
        loader = _Loader(connection)
        for item in items:
            loader.take(item)
        loader.flush()
        upgrade(connection)
        _disown_derived(connection)
        _write_packs(packs, loader.packs, replace)
    database.drop_journal()
    return loader.rows


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    with database.read() as connection:
        driver: Any = connection.connection.driver_connection
        if sqlite := _is_sqlite(connection):
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ").begin()
        with nullcontext() if sqlite else driver.patient():
            yield connection


def _contents(
    connection: Connection, packs: Path, rows: Counter[str]
) -> Iterator[BaseModel | tuple[Any, ...]]:
    if (schema := schema_of(connection)) is None:
        raise NotFound("The database holds nothing of corrag's. Check CORRAG_DATABASE_URL.")
    yield Header(corrag=__version__, migration=schema, created=datetime.now(UTC))
    for table in _tables(connection):
        last_id = _last_id(connection, table)
        yield TableStart(table=table.name, columns=table.c.keys(), last_id=last_id)
        heavy = any(isinstance(column.type, LargeBinary) for column in table.c)
        query = select(table).order_by(*table.primary_key)
        query = query.execution_options(yield_per=_FETCHED_FILES if heavy else _FETCHED_ROWS)
        for row in connection.execute(query):
            rows[table.name] += 1
            yield tuple(row)
    for path in sorted(path for pattern in _PACK_FILES for path in packs.glob(pattern)):
        yield PackFile(pack=path.relative_to(packs).as_posix(), content=path.read_bytes())


def _tables(connection: Connection) -> list[Table]:
    """corrag's own, parents first, with the columns that they have in this database."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    for column in (one for table in found.tables.values() for one in table.c):
        if isinstance(column.type, JSON):
            column.type.none_as_null = bool(column.nullable)
    return found.sorted_tables


def _clear(connection: Connection, replace: bool) -> None:
    if schema_of(connection) is None:
        return
    tables = _tables(connection)
    kept = [one for one in tables if one.name not in (indexes.name, places.name)]
    if not replace and any(connection.scalar(select(select(one).exists())) for one in kept):
        raise Conflict("The database already holds data. Pass --replace to discard all of it.")
    for table in [*reversed(tables), Table(_VERSION_TABLE, MetaData())]:
        table.drop(connection)


class _Loader:
    def __init__(self, connection: Connection) -> None:
        self.rows: Counter[str] = Counter()
        self.packs: list[PackFile] = []
        self._connection = connection
        self._tables = {table.name: table for table in _tables(connection)}
        self._table: Table | None = None
        self._batch: list[list[Any]] = []
        self._size = 0

    def take(self, item: TableStart | PackFile | Row) -> None:
        if isinstance(item, PackFile):
            self.packs.append(item)
        elif isinstance(item, TableStart):
            self._start(item)
        else:
            self._batch.append(item.values)
            self._size += item.size
            if self._size > _BATCH_BYTES:
                self.flush()

    def flush(self) -> None:
        batch, self._batch, self._size = self._batch, [], 0
        if not batch:
            return
        if self._table is None:
            raise damaged("a row belongs to no table")
        try:
            self._connection.execute(self._table.insert(), [self._decode(row) for row in batch])
        except exc.OperationalError:
            raise
        except (exc.StatementError, ValueError, TypeError):
            raise damaged(f"a row does not fit the table {self._table.name}") from None
        self.rows[self._table.name] += len(batch)

    def _start(self, start: TableStart) -> None:
        self.flush()
        self._table = table = self._tables.get(start.table)
        if table is None or set(start.columns) != set(table.c.keys()):
            raise damaged(f"the table {start.table!r} is not as its schema has it")
        self._decoders = [(name, backup_file.decoder(table.c[name])) for name in start.columns]
        if start.last_id:
            _set_last_id(self._connection, table, start.last_id)

    def _decode(self, row: list[Any]) -> dict[str, object]:
        pairs = zip(self._decoders, row, strict=True)
        return {name: decode(value) for (name, decode), value in pairs}


def _last_id(connection: Connection, table: Table) -> int | None:
    column = metadata.tables[table.name].autoincrement_column
    if column is None:
        return None
    given = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, :key)::regclass)"
    if _is_sqlite(connection):
        given = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    last = connection.scalar(text(given), {"name": table.name, "key": column.name})
    return int(max(last or 0, connection.scalar(select(func.max(table.c[column.name]))) or 0))


def _set_last_id(connection: Connection, table: Table, last_id: int) -> None:
    statement = "SELECT setval(pg_get_serial_sequence(:name, :key), :last)"
    if _is_sqlite(connection):
        statement = "INSERT INTO sqlite_sequence VALUES (:name, :last)"
    key = table.primary_key.columns[0].name
    connection.execute(text(statement), {"name": table.name, "key": key, "last": last_id})


def _disown_derived(connection: Connection) -> None:
    """The index and the cache may hold what came after the backup, under the same ids."""
    connection.execute(indexes.delete())
    connection.execute(
        collections.update().values(version=collections.c.version + 1 + secrets.randbits(40))
    )


def _write_packs(folder: Path, files: list[PackFile], replace: bool) -> None:
    """Those that are there already are left alone, so the folder may be a read-only mount."""
    try:
        wanted = {folder / one.pack: one.content for one in files}
        present = {path: path.read_bytes() for path in wanted if path.exists()}
        for path in (one for one in present if present[one] != wanted[one] and not replace):
            raise Conflict(f"{path} differs from the backup's. Pass --replace to overwrite it.")
        for path in (one for one in wanted if present.get(one) != wanted[one]):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[path])
    except OSError as error:
        raise SetupError(
            f"The backup's packs could not be written to {folder} ({error.strerror}), so the "
            "database was left as it was. Set CORRAG_PACKS_DIR to a folder that can be written."
        ) from None


def _is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"
