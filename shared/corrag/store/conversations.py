"""Conversations: the jobs of one owner under one id, and what memory made of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, exists, func, insert, select

from corrag.errors import NotFound
from corrag.groups import covers
from corrag.messages import Ask, Scope
from corrag.schemas import Answer, Fact
from corrag.schemas.conversations import ConversationSummary, Turn
from corrag.store.database import Database
from corrag.store.schema import contents, job_revisions, jobs, revisions
from corrag.store.schema.feedback import ratings
from corrag.store.schema.memory import turns

_TITLE_CHARACTERS = 100


@dataclass(frozen=True)
class Note:
    """What memory made of a turn."""

    question: str
    """Made to stand alone."""
    subject: str | None = None
    """Whom it is about, if not the asker."""
    facts: Sequence[Fact] = field(default_factory=list)
    """What holds for this conversation alone: of other people, and of an asker with no id."""


@dataclass(frozen=True)
class Past:
    job_id: str
    typed: str
    note: Note
    answer: Answer | None


class Conversations:
    """A turn is shown only to a caller who may see all that its asker could."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def recent(self, ask: Ask, limit: int) -> list[Past]:
        """The last turns that have passed memory, oldest first, up to this very one."""
        own = select(jobs.c.created).filter_by(id=ask.job_id).correlate(None).scalar_subquery()
        query = select(jobs, turns).join(turns).where(jobs.c.created <= own)
        query = query.where(*_of(ask.scope, ask.owner, ask.conversation_id))
        rows = self._database.rows(query.order_by(jobs.c.created.desc()).limit(limit))
        return [
            Past(row.id, asked.question, _note(row), _answer(row))
            for row, asked in _visible(rows[::-1], ask.scope)
        ]

    def speaks_of(self, past: Past, words: Sequence[str]) -> bool:
        """Whether the document that an answer cites first holds all these words."""
        answer = past.answer or Answer(text="", status="no_answer")
        cited = [one.document_id for one in answer.citations or answer.cells]
        if not cited:
            return False
        drawn = select(revisions.c.id).select_from(revisions.join(contents).join(job_revisions))
        drawn = drawn.where(
            job_revisions.c.job_id == past.job_id,
            revisions.c.document_id == cited[0],
            *(contents.c.text.icontains(word, autoescape=True) for word in words),
        )
        return bool(self._database.rows(drawn.limit(1)))

    def summaries(
        self, scope: Scope, owner: str, offset: int = 0, limit: int | None = None
    ) -> list[ConversationSummary]:
        """The latest first."""
        first, last = func.min(jobs.c.created).label("first"), func.max(jobs.c.created)
        spans = select(jobs.c.conversation_id, first, last.label("last")).where(*_of(scope, owner))
        page = spans.group_by("conversation_id").order_by(last.desc()).offset(offset).limit(limit)
        span = page.subquery()
        opens = (jobs.c.conversation_id == span.c.conversation_id) & (
            jobs.c.created == span.c.first
        )
        query = select(jobs.c.message, span.c.last).join(span, opens).where(*_of(scope, owner))
        return [
            ConversationSummary(
                id=asked.conversation_id,
                title=asked.question[:_TITLE_CHARACTERS],
                updated_at=datetime.fromtimestamp(row.last, UTC),
            )
            for row, asked in _visible(
                self._database.rows(query.order_by(span.c.last.desc())), scope
            )
        ]

    def turns(self, scope: Scope, owner: str, conversation_id: str) -> list[Turn]:
        query = select(jobs, ratings.c.rating).outerjoin(ratings).order_by(jobs.c.created)
        query = query.where(*_of(scope, owner, conversation_id))
        if not (found := _visible(self._database.rows(query), scope)):
            raise NotFound("There is no such conversation.")
        return [
            Turn(
                id=row.id,
                question=asked.question,
                asked_at=datetime.fromtimestamp(row.created, UTC),
                answer=_answer(row),
                error=row.error,
                rating=row.rating,
            )
            for row, asked in found
        ]

    def delete(self, scope: Scope, owner: str, conversation_id: str) -> None:
        ids = [one.id for one in self.turns(scope, owner, conversation_id)]
        with self._database.write() as connection:
            connection.execute(delete(jobs).where(jobs.c.id.in_(ids)))
        self._database.drop_journal()


def record(connection: Connection, job_id: str, note: Note) -> bool:
    """False if the turn has its note already, or was erased meanwhile."""
    noted = exists().where(turns.c.job_id == jobs.c.id)
    if not connection.scalar(
        select(jobs.c.id).filter_by(id=job_id).where(~noted).with_for_update()
    ):
        return False
    facts = [one.model_dump(mode="json") for one in note.facts]
    connection.execute(insert(turns), vars(note) | {"job_id": job_id, "facts": facts})
    return True


def _of(scope: Scope, owner: str, conversation_id: str | None = None) -> list[Any]:
    whose = {"tenant": scope.tenant, "collection_id": scope.collection_id, "owner": owner}
    whose |= {"kind": "ask"} | ({"conversation_id": conversation_id} if conversation_id else {})
    return [jobs.c[name] == value for name, value in whose.items()]


def _visible(rows: Sequence[Any], scope: Scope) -> list[tuple[Any, Ask]]:
    asked = ((row, Ask.model_validate_json(row.message)) for row in rows)
    return [(row, ask) for row, ask in asked if covers(scope.groups, ask.scope.groups)]


def _note(row: Any) -> Note:
    return Note(row.question, row.subject, [Fact(**one) for one in row.facts])


def _answer(row: Any) -> Answer | None:
    return Answer.model_validate_json(row.result) if row.result else None
