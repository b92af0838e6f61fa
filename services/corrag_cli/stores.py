"""The database and files, for the commands that open them directly."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from corrag.bus import Bus
from corrag.errors import Conflict, InvalidInput, NotFound, SetupError
from corrag.outages import explain
from corrag.routes import WORKERS
from corrag.settings import Settings, load_settings
from corrag.store.database import Database
from corrag_cli.launcher import claimed

STANDARD = Path("-")
_FADING_SECONDS = 5
"""A worker that has just stopped still shows as alive for less than this."""


def settings_for(data_dir: Path | None) -> Settings:
    return load_settings().model_copy(update={"data_dir": data_dir} if data_dir else {})


@contextmanager
def existing(settings: Settings) -> Iterator[Database]:
    if not settings.database_url and not (settings.data_dir / "corrag.db").exists():
        raise NotFound(
            f"There is no database in {settings.data_dir}. Pass --data-dir, or set "
            "CORRAG_DATABASE_URL."
        )
    with _opened(settings) as database:
        yield database


@contextmanager
def unused(settings: Settings) -> Iterator[Database]:
    """Refused while corrag runs on it. A container's data folder may be neither used nor open."""
    local = not settings.database_url or (settings.data_dir / "lock").exists()
    with claimed(settings.data_dir) if local else nullcontext():
        deadline = time.monotonic() + _FADING_SECONDS
        while running := _running_workers(settings):
            if time.monotonic() > deadline:
                raise Conflict(f"Stop corrag's services first. These run: {', '.join(running)}.")
            time.sleep(0.5)
        with _opened(settings) as database:
            yield database


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner alone, and under its name only once it is whole."""
    if path == STANDARD and sys.stdout.isatty():
        raise InvalidInput("The output is a terminal. Redirect it, and give Compose's `run` -T.")
    if path != STANDARD and path.exists():
        raise Conflict(f"{path} exists. Give the backup another name.")
    try:
        with nullcontext(sys.stdout.buffer) if path == STANDARD else _draft_of(path) as file:
            yield file
            file.flush()
    except OSError as error:
        raise SetupError(f"The backup to {path} failed ({error.strerror}).") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    handle, draft = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _opened(settings: Settings) -> Iterator[Database]:
    """As it is: no migration is run."""
    try:
        database = Database.of(settings)
        try:
            yield database
        finally:
            database.engine.dispose()
    except (SQLAlchemyError, ImportError) as error:
        told = explain(error) or f"The database failed ({type(error).__name__})."
        raise SetupError(
            f"{told} Check CORRAG_DATABASE_URL or the data folder; PostgreSQL needs the "
            "`postgres` extra."
        ) from error


def _running_workers(settings: Settings) -> list[str]:
    if settings.redis_url:
        with suppress(RedisError):  # without Redis none of them works
            return list(filter(Bus("cli", settings).is_alive, WORKERS))
    return []
