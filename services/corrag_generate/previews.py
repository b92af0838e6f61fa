"""Hands each finished sentence to the check while the model writes the next."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from corrag import routes
from corrag.bus import Bus
from corrag.messages import Round
from corrag.text.sentences import sentence_spans

_BOUNDARY = re.compile(r"[.?!]\W*\s\S|\n\S")
_LONGEST = 2_000
_sender = ThreadPoolExecutor(1, "preview")
"""Text arrives on the event loop of every call, which must not wait for Redis."""


def previewer(bus: Bus, turn: Round) -> Callable[[str], None]:
    """Takes the text so far. A preview only warms the check's memory, so it may be lost."""
    context, seen, sent = copy_context(), 0, 0

    def on_text(text: str) -> None:
        nonlocal seen, sent
        fresh, seen = text[max(seen - 4, 0) :], len(text)
        if seen > _LONGEST or text.lstrip().startswith("<") or not _BOUNDARY.search(fresh):
            return
        if (whole := sentence_spans(text)[:-1]) and whole[-1][1] > sent:
            sent = whole[-1][1]
            partial = turn.model_copy(update={"ticket": None, "draft": text[:sent], "history": []})
            _sender.submit(context.copy().run, bus.send, partial, routes.PREVIEW)

    return on_text
