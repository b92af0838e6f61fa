"""Makes one request of a service through its queue, or of the whole path through the gateway."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from corrag import routes, schemas
from corrag.bus import SOLO, Bus, events_key
from corrag.errors import CorragError
from corrag.messages import Message, Scope, Search, Store, Ticket
from corrag.routes import Route
from corrag.settings import Settings
from corrag.store import jobs
from corrag.store.collections import Collections
from corrag.store.database import Database
from corrag.store.schema import revisions
from corrag.store.uploads import Upload, Uploads
from corrag_cli.common import connect
from corrag_cli.load import inputs
from corrag_cli.load.messages import Messages
from corrag_cli.load.plan import PATIENCE, Plan

Request = Callable[[], "Outcome"]


@dataclass(frozen=True)
class Outcome:
    waited: float | None = None
    """Seconds in queues."""
    error: str | None = None


class Gateway:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._questions = plan, inputs.questions(random.Random())

    def caller(self, _number: int) -> Request:
        """Each has a connection of its own."""
        client = connect(self._plan.data_dir, PATIENCE)

        def request() -> Outcome:
            question = next(self._questions)
            try:
                answer = client.ask(self._plan.collection, question, options={"cache": False})
            except CorragError as error:
                return Outcome(error=type(error).__name__)
            if any(one.outcome == "fault" for one in answer.rounds):
                return Outcome(error="a stage failed")
            worked = sum(sum(one.seconds.values()) for one in answer.rounds)
            return Outcome(max(answer.seconds - worked, 0))

        return request


class Queue:
    """Each request is a job with a `solo` ticket, so that nothing is sent onward."""

    def __init__(self, plan: Plan, settings: Settings) -> None:
        self._service, self._bus = plan.service, Bus("loadtest", settings)
        self._database = Database.ready(settings)
        self._jobs = jobs.Jobs(self._database)
        self._collection = row = Collections(self._database).get(plan.tenant, plan.collection)
        self._scope = Scope(tenant=row.tenant, collection_id=row.id, version=row.version)
        with self._database.read() as connection:
            query = select(revisions.c.id).filter_by(collection_id=row.id).limit(1)
            revision_id = connection.execute(query).scalar_one()
        policy = settings.policy(schemas.Options(correction=True, retrieval=True))
        self._messages = Messages(self._scope, revision_id, policy, settings.llm_model is not None)
        if plan.service == "cache":
            self._fill_cache()

    def caller(self, number: int) -> Request:
        if self._service == "ingest":
            return lambda: self._run(routes.PARSE, self._upload(number))
        return self._question

    def _question(self) -> Outcome:
        route, message = getattr(self._messages, self._service)()
        return self._run(route, message.model_copy(update={"ticket": self._ticket()}))

    def _ticket(self) -> Ticket | None:
        """The row holds a search, so that a job restarted after a crash calls no model."""
        search, row = Search(scope=self._scope, query="load test", k=1), self._collection
        with self._database.write() as connection:
            job = jobs.create(
                connection, row.tenant, "search", search, PATIENCE, collection_id=row.id
            )
        return job.ticket

    def _upload(self, caller: int) -> Message:
        """It replaces the caller's last, which bounds what is left for the indexer."""
        suffix, content = inputs.file(random.Random())
        upload = Upload(f"{caller}.{suffix}", content)
        return Uploads(self._database).accept(self._collection, [upload], Message(), PATIENCE)

    def _run(self, route: Route[Any], message: Message) -> Outcome:
        assert message.ticket
        message.ticket.solo = True
        try:
            self._bus.send(message, route)
            return self._await(message)
        finally:
            self._jobs.forget(message.job_id)
            self._bus.redis.delete(events_key(message.job_id))

    def _await(self, message: Message) -> Outcome:
        key, after = events_key(message.job_id), "0"
        for _ in range(PATIENCE):
            for _, entries in self._bus.redis.xread({key: after}, block=1_000):
                after, last = entries[-1]
                if last[b"event"].decode() == SOLO:
                    told = json.loads(last[b"data"])
                    done = told["outcome"] == "done"
                    return Outcome(told["waited"]) if done else Outcome(error=told["outcome"])
        return Outcome(error="timed out")

    def _fill_cache(self) -> None:
        """The cache keeps only the answer of a job that is done."""
        answer = schemas.Answer(text=inputs.MANUALS[0].text, status="answered", score=1)
        for ask in self._messages.cached:
            ask = ask.model_copy(update={"ticket": self._ticket()})
            self._jobs.finish(ask.job_id)
            self._bus.send(Store(ask=ask, answer=answer, revision_ids=set()), routes.STORE)
