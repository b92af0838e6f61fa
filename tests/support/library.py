"""Documents in a database, indexed as retrieve would, with no service running."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from corrag.documents import Document, Passage
from corrag.messages import Message
from corrag.store.collections import Collections
from corrag.store.uploads import Upload, Uploads
from corrag_retrieve.backlog import Backlog
from corrag_retrieve.indexer import Indexer
from support.chat_server import embedding


class _Words:
    def terms(self, text):
        return [SimpleNamespace(key=word, text=word) for word in text.lower().split()]


class _Embedder:
    def passages(self, texts):
        return [embedding("test", text) for text in texts]


def add(database, collection, name, text, **details):
    """As the gateway and ingest leave it. Each line is a passage."""
    uploads, found = Uploads(database), Collections(database).put("default", collection)
    upload = Upload(name, text.encode(), **details)
    [revision_id] = uploads.unparsed(uploads.accept(found, [upload], Message(), 600).job_id)
    passages = [Passage(text=line, section=[]) for line in text.splitlines()]
    uploads.store(revision_id, Document(title="", text=text, passages=passages, tables=[]))
    return revision_id


def indexer_of(database, index):
    indexer = Indexer(Backlog(database), index, _Words(), _Embedder(), lambda _: None)
    indexer.open()
    return indexer


def settle(indexer):
    while indexer.step():
        pass


@contextmanager
def running(indexer, after_each=lambda: None):
    stop = threading.Event()

    def work():
        while not stop.wait(0.005):
            indexer.step()
            after_each()

    (thread := threading.Thread(target=work)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
