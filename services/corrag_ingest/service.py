"""The ingest task: parse a job's files, store them, and leave the job to the indexer."""

import contextlib
import threading
import time
from functools import partial
from weakref import WeakValueDictionary

from corrag import routes
from corrag.documents import Document
from corrag.errors import CorragError, DeadlineExceeded, Unavailable
from corrag.messages import Message
from corrag.metrics import counter
from corrag.packs import load_pack
from corrag.store.uploads import Upload, Uploads
from corrag.worker import Send, Worker
from corrag_ingest.context import Progress
from corrag_ingest.graph.facts import facts_of
from corrag_ingest.routing import routes_of
from corrag_ingest.sandbox import Sandbox

_FILES = counter(
    "corrag_ingest_files", "Files, by how reading ended.", outcome=("parsed", "failed")
)


class Reader:
    def __init__(self, worker: Worker) -> None:
        settings = worker.settings
        self._worker, self._uploads = worker, Uploads(worker.database)
        self._sandbox = Sandbox(
            settings.parse_timeout, settings.parse_memory_mb, settings.cache_dir
        )
        self._readers: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def parse(self, message: Message) -> Send | None:
        for revision_id in self._uploads.unparsed(message.job_id):
            if self._worker.stopping.is_set():
                return None  # the lease runs out, and the job is taken up where it stopped
            if time.time() > message.deadline:
                raise DeadlineExceeded
            with self._sole_reader_of(revision_id):
                self._take_in(revision_id)
        self._worker.jobs.release(message.job_id)
        return Send(Message(), (routes.INDEX,))

    def drop_abandoned(self) -> None:
        problem = Unavailable("Its job ended before it was read. Send it again.").problem()
        for revision_id in self._uploads.abandoned():
            self._uploads.reject(revision_id, problem)

    def _sole_reader_of(self, revision_id: int) -> threading.Lock:
        """A second job, or attempt, that wants the same file waits and then finds it read."""
        with self._lock:
            return self._readers.setdefault(revision_id, threading.Lock())

    def _take_in(self, revision_id: int) -> None:
        if (file := self._uploads.load(revision_id)) is None:
            return
        try:
            pack = load_pack(self._uploads.pack_of(revision_id), self._worker.settings.packs_folder)
            document = self._read(file, partial(self._uploads.report_progress, revision_id))
        except CorragError as error:
            _FILES.labels("failed").inc()
            self._uploads.reject(revision_id, error.problem())
        else:
            _FILES.labels("parsed").inc()
            document.routes = routes_of(document, file.metadata, pack)
            facts, warnings = facts_of(document, file.document_id)
            document.warnings += warnings
            self._uploads.store(revision_id, document, facts)

    def _read(self, file: Upload, progress: Progress) -> Document:
        """A reader that was killed may not have been killed by this file, so it gets two."""
        arguments = (file.file, file.document_id, file.media_type, file.title, progress)
        with contextlib.suppress(Unavailable):
            return self._sandbox.parse(*arguments)
        return self._sandbox.parse(*arguments)


def wire(worker: Worker) -> None:
    reader = Reader(worker)
    worker.handle(routes.PARSE, reader.parse)
    worker.every(60, reader.drop_abandoned)
