"""Sends files and folders to a collection, and follows their indexing."""

import contextlib
import hashlib
import os
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from corrag import schemas
from corrag.client import Client
from corrag.client.endpoints import FILE_TYPE
from corrag.digests import upload_digest
from corrag.errors import CorragError, InvalidInput, NotFound, TooLarge, from_problem

_BATCH_FILES, _BATCH_BYTES = 200, 8 << 20
_POLL_SECONDS = 0.2
_PAGE = 10_000
_SUFFIXES = frozenset(
    """.txt .text .md .markdown .html .htm .csv .tsv .json .jsonl
    .pdf .docx .xlsx .xlsm .pptx .hwp .hwpx""".split()
)


def collect(paths: Sequence[Path]) -> tuple[dict[str, Path], list[Path]]:
    """The files by id, and those of unknown kinds that were passed over in folders.

    A file's id is its name, or its path inside the folder that was given.
    """
    found: dict[str, Path] = {}
    skipped = []
    for root in paths:
        for path in _inside(root) if root.is_dir() else [root]:
            if root.is_dir() and path.suffix.lower() not in _SUFFIXES:
                skipped.append(path)
                continue
            name = path.relative_to(root).as_posix() if root.is_dir() else path.name
            name = _as_id(name)
            if not found.setdefault(name, path).samefile(path):
                raise InvalidInput(
                    f"{found[name]} and {path} would both get the id {name!r}. "
                    "Give the folder that holds them both."
                )
    if not found:
        raise InvalidInput("No file of a known kind was found.")
    return found, skipped


def send(
    client: Client,
    collection: str,
    files: dict[str, Path],
    metadata: schemas.Metadata,
    console: Console,
) -> list[schemas.UploadedDocument]:
    jobs, refused, held = [], [], _held(client, collection, files, metadata)
    files = {name: path for name, path in files.items() if name not in held}
    with Progress(console=console, transient=True) as progress:
        bar = progress.add_task("Sending", total=len(files))
        for batch in _batches(files):
            try:
                contents = [(name, files[name].read_bytes()) for name in batch]
                jobs.append(client.add_files(collection, contents, metadata))
            except TooLarge as error:
                refused += _failed(batch, error)
            except OSError as error:
                refused += _failed(batch, InvalidInput(f"It cannot be read ({error.strerror})."))
            progress.advance(bar, len(batch))
    return [*held.values(), *refused, *await_indexing(client, jobs, console)]


def await_indexing(
    client: Client, jobs: Sequence[schemas.Job], console: Console
) -> list[schemas.UploadedDocument]:
    documents: list[schemas.UploadedDocument] = []
    with Progress(console=console, transient=True) as progress:
        bar = progress.add_task("Indexing", total=sum(len(job.documents) for job in jobs))
        for job in reversed(jobs):  # the indexer takes the newest first
            while job.state == "running":
                progress.update(bar, completed=len(documents) + job.progress * len(job.documents))
                time.sleep(_POLL_SECONDS + len(job.documents) / 2_000)
                job = client.job(job.id)
            if job.error:
                raise from_problem(job.error)
            documents[:0] = job.documents
    return documents


def _held(
    client: Client, collection: str, files: dict[str, Path], metadata: schemas.Metadata
) -> dict[str, schemas.UploadedDocument]:
    """The files that the collection holds just as they are."""
    listed: list[schemas.DocumentSummary] = []
    with contextlib.suppress(NotFound):
        while len(files) > 1 and (page := client.documents(collection, len(listed), _PAGE)):
            listed += page
    return {
        one.id: schemas.UploadedDocument(**one.model_dump(), unchanged=True)
        for one in listed
        if one.id in files
        and one.state == "ready"
        and one.digest == _digest(files[one.id], metadata)
    }


def _digest(path: Path, metadata: schemas.Metadata) -> str | None:
    with contextlib.suppress(OSError), path.open("rb") as file:  # sending it reports the cause
        return upload_digest(hashlib.file_digest(file, "sha256").digest(), "", FILE_TYPE, metadata)
    return None


def _failed(names: list[str], error: CorragError) -> list[schemas.UploadedDocument]:
    return [
        schemas.UploadedDocument(id=name, state="failed", unchanged=False, error=error.problem())
        for name in names
    ]


def _inside(folder: Path) -> Iterator[Path]:
    """Without hidden files, and the lock files that Office leaves."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "~$")) for part in parts):
            yield path


def _as_id(name: str) -> str:
    """macOS decomposes Hangul in file names, and Linux allows any bytes in them."""
    text = unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
    return re.sub(r"[\x00-\x1f\x7f]", " ", text)


def _batches(files: dict[str, Path]) -> Iterator[list[str]]:
    """A file that is large, or that cannot be opened, goes alone and so fails alone."""
    batch: list[str] = []
    size = 0
    for name, path in files.items():
        weight = path.stat().st_size if os.access(path, os.R_OK) else _BATCH_BYTES + 1
        if batch and (len(batch) == _BATCH_FILES or size + weight > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(name)
        size += weight
    if batch:
        yield batch
