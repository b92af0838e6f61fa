"""Tells the cache what a question means, since the models are here."""

from corrag.worker import Worker
from corrag_retrieve.priority import Priority
from corrag_retrieve.search import Searcher


def wire(worker: Worker, searcher: Searcher, priority: Priority) -> None:
    pass
