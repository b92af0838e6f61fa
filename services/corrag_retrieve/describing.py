"""Tells the cache what a question means, since the models are here."""

import logging

from corrag import routes
from corrag.messages.cache import Describe, Morpheme
from corrag.worker import Worker
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.models import Embedder
from corrag_retrieve.priority import Priority
from corrag_retrieve.search import Searcher

_log = logging.getLogger("corrag.retrieve")


def describe(message: Describe, analyzer: Analyzer, embedder: Embedder) -> Describe:
    """A failure goes back to the cache, for which it is a miss."""
    try:
        if message.wanted == "vector":
            message.vector = embedder.query(message.text)
        else:
            tokens = analyzer.kiwi.tokenize(message.text)
            message.morphemes = [Morpheme(one.form, one.tag, one.start, one.end) for one in tokens]
    except Exception:
        _log.exception("question not described", extra={"job": message.job_id})
        message.failed = True
    return message


def wire(worker: Worker, searcher: Searcher, priority: Priority) -> None:
    def serve(message: Describe) -> Describe:
        with priority.serving():
            return describe(message, searcher.analyzer, searcher.embedder)

    worker.handle(routes.DESCRIBE, serve)
