"""The task behind the graph's HTTP routes."""

from corrag.worker import Worker


def wire(worker: Worker) -> None:
    pass
