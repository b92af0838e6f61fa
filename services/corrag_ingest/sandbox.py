"""Parses files in child processes that have a time and a memory limit, and are used again."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from multiprocessing import Pipe
from pathlib import Path

import psutil

from corrag import errors
from corrag.documents import Document
from corrag.errors import CorragError, InvalidInput, TooLarge, Unavailable
from corrag.table_pages import attach
from corrag_ingest.context import Progress

_COMMAND = [sys.executable, "-P", "-m", "corrag_ingest.sandboxed"]
_MB = 1 << 20
_CHECK_SECONDS = 0.05
_IDLE_MB = 250
"""A child that has grown beyond this is let go, so that one large file's memory is given back."""

_Pages = dict[int, list[str]]
"""The rows of long tables, by the table's position."""


class Sandbox:
    """Thread-safe: each call in progress has a child of its own."""

    def __init__(self, timeout: float, memory_mb: int, cache_dir: Path | None = None) -> None:
        self._timeout = timeout
        self._memory_mb = memory_mb
        self._cache_dir = cache_dir
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._children: set[_Child] = set()
        self._closed = False

    def parse(
        self,
        data: bytes,
        name: str,
        media_type: str | None = None,
        title: str = "",
        progress: Progress | None = None,
    ) -> Document:
        child = self._take()
        pages: _Pages = {}
        try:
            child.connection.send((data, name, media_type, title, self._cache_dir))
            kind, body = self._outcome(child, progress, pages)
        except BaseException as error:
            self._discard(child)
            if isinstance(error, EOFError | ConnectionError):
                raise self._cause_of_death(child) from None
            raise
        self._give_back(child)
        if kind == "Document":
            document = Document.model_validate_json(body)
            for position, own in pages.items():
                attach(document.tables[position], own.__getitem__, len(own))
            return document
        error_type: type[CorragError] = getattr(errors, kind)
        raise error_type(body.decode())

    def close(self) -> None:
        """Ends every child. Calls in progress raise `Unavailable`."""
        with self._lock:
            self._closed = True
            children, idle, self._idle = list(self._children), self._idle, []
        for child in children:
            child.kill()
        for child in idle:
            self._discard(child)

    def _outcome(
        self, child: "_Child", progress: Progress | None, pages: _Pages
    ) -> tuple[str, bytes]:
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            if child.connection.poll(_CHECK_SECONDS):
                kind, _, body = child.connection.recv_bytes().partition(b" ")
                if kind == b"page":
                    position, _, page = body.partition(b" ")
                    pages.setdefault(int(position), []).append(page.decode())
                elif kind != b"progress":
                    return kind.decode(), body
                elif progress:
                    progress(float(body))
            if child.memory_mb() > self._memory_mb:
                raise TooLarge(
                    f"Reading the file took more than {self._memory_mb} MB of memory. "
                    "Split it, or raise CORRAG_PARSE_MEMORY_MB."
                )
        raise TooLarge(
            f"Reading the file took more than {self._timeout:g} seconds. "
            "Split it, or raise CORRAG_PARSE_TIMEOUT."
        )

    def _cause_of_death(self, child: "_Child") -> CorragError:
        if self._closed or child.process.returncode == -signal.SIGTERM:
            return Unavailable("The ingest service is stopping.")
        if child.process.returncode == -signal.SIGKILL:
            return Unavailable("The file's reader was killed. The machine may be short of memory.")
        return InvalidInput("The file crashed its reader, and is probably damaged.")

    def _take(self) -> "_Child":
        with self._lock:
            if self._closed:
                raise Unavailable("The ingest service is stopping.")
            if not self._idle:
                child = _Child(self._memory_mb)
                self._children.add(child)
                return child
            child = self._idle.pop()
        if child.process.poll() is None:
            return child
        self._discard(child)
        return self._take()

    def _give_back(self, child: "_Child") -> None:
        with self._lock:
            if not self._closed and child.memory_mb() <= _IDLE_MB:
                self._idle.append(child)
                return
        self._discard(child)

    def _discard(self, child: "_Child") -> None:
        child.kill()
        child.release()
        with self._lock:
            self._children.discard(child)


class _Child:
    """A process group: the parser and the programs that it runs."""

    def __init__(self, memory_mb: int) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [*_COMMAND, str(theirs.fileno()), str(memory_mb)],
                stdin=subprocess.PIPE,  # never written to: the child ends when it closes
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        self._usage = psutil.Process(self.process.pid)

    def memory_mb(self) -> float:
        try:
            return float(self._usage.memory_info().rss) / _MB
        except psutil.Error:
            return 0

    def kill(self) -> None:
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def release(self) -> None:
        self.connection.close()
        if self.process.stdin:
            self.process.stdin.close()
