"""The memory tasks."""

from corrag import routes
from corrag.messages import Ask
from corrag.worker import Send, Worker


def recall(ask: Ask) -> Send:
    first_try = ask.ticket is not None and not ask.ticket.attempt  # an overdue look-up is a miss
    cached = ask.policy.cache and ask.policy.checked and first_try
    return Send(ask, (*[routes.LOOK_UP] * cached, routes.PLAN))


def wire(worker: Worker) -> None:
    worker.handle(routes.RECALL, recall)
