"""The child process of `Sandbox`. It replies with text, so its parent never unpickles a reply."""

import contextlib
import fcntl
import gc
import os
import resource
import signal
import sys
import threading
import warnings
from multiprocessing.connection import Connection
from pathlib import Path

from corrag.documents import Document
from corrag.errors import CorragError
from corrag.table_pages import split
from corrag_ingest.context import Context
from corrag_ingest.parse import parse


def main(descriptor: int, memory_mb: int) -> None:
    _die_with_parent()
    _limit_memory(memory_mb)
    os.nice(10)  # questions come first
    warnings.simplefilter("ignore")  # parsers' warnings quote the file, and would reach the log
    gc.set_threshold(100_000)  # a large table is millions of cells, and none is garbage
    connection = Connection(descriptor)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send_bytes(_reply(connection, *connection.recv()))


def _reply(
    connection: Connection,
    data: bytes,
    name: str,
    media_type: str | None,
    title: str,
    cache_dir: Path | None,
) -> bytes:
    context = Context(lambda share: connection.send_bytes(b"progress %f" % share), cache_dir)
    try:
        document = parse(data, name, media_type, title, context)
        _send_pages(connection, document)
        return b"Document " + document.model_dump_json().encode()
    except CorragError as error:
        return f"{type(error).__name__} {error}".encode(errors="replace")
    except MemoryError:
        return b"TooLarge The file needs too much memory. Split it or raise CORRAG_PARSE_MEMORY_MB."
    except Exception as error:
        return f"InvalidInput The file could not be read ({type(error).__name__}).".encode()


def _send_pages(connection: Connection, document: Document) -> None:
    """Takes the rows out of long tables, so that their memory is free before the reply is made."""
    for position, table in enumerate(document.tables):
        document.tables[position], pages = split(table)
        for page in pages:
            connection.send_bytes(b"page %d %s" % (position, page.encode()))


def _die_with_parent() -> None:
    """Standard input closes when the parent ends, however it ends."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    # On Linux SIGIO then ends the group even while native code keeps that thread from running.
    fcntl.fcntl(0, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)


def _limit_memory(memory_mb: int) -> None:
    """The parent watches the memory in use. This stops one huge allocation between its looks."""
    limit = (2 * memory_mb + 1024) << 20
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
