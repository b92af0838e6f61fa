"""The memory tasks: put a question in its context, and erase a user."""

import time
from datetime import UTC, datetime
from functools import partial
from typing import get_args

from corrag import routes
from corrag.messages import Ask, Erase
from corrag.metrics import counter
from corrag.packs import Pack, load_pack
from corrag.packs.profile import Statement, apply, current
from corrag.schemas import Fact
from corrag.store import conversations, profiles
from corrag.store.conversations import Conversations
from corrag.store.profiles import Person, Profiles
from corrag.worker import Send, Worker
from corrag_memory.context import acknowledgement, assemble
from corrag_memory.reading import Kind, Reader, Reading
from corrag_memory.repeats import Repeats

_TURNS = counter("corrag_turns", "Messages, by how they follow the last.", kind=get_args(Kind))
_TURNS_RECALLED = 12


class Memory:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._settings = worker, worker.settings
        self._profiles = Profiles(worker.database)
        self._conversations = Conversations(worker.database)
        self._repeats = Repeats(worker.bus.redis)

    def recall(self, ask: Ask) -> Send | None:
        pack = load_pack(ask.scope.pack, self._settings.packs_folder)
        recent = self._conversations.recent(ask, _TURNS_RECALLED)
        past = [one for one in recent if one.job_id != ask.job_id]
        reader = Reader(pack, self._conversations.speaks_of)
        if ask.history is not None:
            past, ask.history = reader.replay(ask.history, past), None
        reading = reader.read(ask.question, past, bool(ask.user_id))
        new = self._record(pack, ask, reading)
        known = self._known(pack, ask, reading)
        ask.context = assemble(pack, ask.question, reading, known, past, self._settings)
        if reply := acknowledgement(pack, ask.question, reading):
            self._worker.answer(ask.job_id, ask, reply, ())
            return None
        ask.question = reading.note.question
        if new and not ask.choice:
            self._repeats.count(ask)
        # An overdue look-up is a miss, so a second attempt goes past the cache.
        first_try = ask.ticket is not None and not ask.ticket.attempt
        cached = ask.policy.cache and ask.policy.checked and first_try
        return Send(ask, (*[routes.LOOK_UP] * cached, routes.PLAN))

    def erase(self, message: Erase) -> Send:
        self._profiles.erase(Person(message.tenant, message.user_id))
        self._repeats.forget(message.tenant, message.user_id)
        return Send(message, (routes.FORGET_USER,))

    def forget_old_facts(self) -> None:
        self._profiles.forget_before(time.time() - self._settings.profile_days * 86_400)

    def _record(self, pack: Pack, ask: Ask, reading: Reading) -> bool:
        """Once for each job, so that a late second attempt undoes no later message."""
        person = _person(ask) if reading.own else None
        with self._worker.database.write() as connection:
            if person:
                profiles.hold(connection, person)
            if not conversations.record(connection, ask.job_id, reading.note):
                return False
            if person:
                change = partial(apply, pack, statements=reading.own)
                profiles.rewrite(connection, person, pack.slots, change)
        _TURNS.labels(reading.kind).inc()
        return True

    def _known(self, pack: Pack, ask: Ask, reading: Reading) -> list[Fact]:
        """Of the person whom the question is about."""
        note, person = reading.note, _person(ask)
        known = [one for one in note.facts if one.about == note.subject]
        if person and note.subject is None and pack.slots:
            stored = self._profiles.facts(person, pack.slots)
            known = apply(pack, known, [Statement(one, holds=True) for one in stored])
        return current(pack, known, datetime.now(UTC))


def _person(ask: Ask) -> Person | None:
    return Person(ask.scope.tenant, ask.user_id) if ask.user_id else None


def wire(worker: Worker) -> None:
    memory = Memory(worker)
    worker.handle(routes.RECALL, memory.recall)
    worker.handle(routes.ERASE, memory.erase)
    worker.every(600, memory.forget_old_facts)
