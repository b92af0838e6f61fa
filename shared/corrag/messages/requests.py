"""The messages that start a job."""

import time

from pydantic import Field

from corrag import schemas
from corrag.messages.base import Message
from corrag.messages.context import Context
from corrag.messages.scope import Scope
from corrag.settings import Policy


class Ask(Message):
    question: str
    """It stands alone once it has passed memory. The job's row keeps what was typed."""
    scope: Scope
    policy: Policy
    user_id: str | None = None
    conversation_id: str
    owner: str = ""
    """Whose conversation it is: the user's or, where none is named, the key's."""
    asked_at: float = Field(default_factory=time.time)
    history: list[str] | None = None
    """Earlier messages that stand in for the stored conversation. Memory takes them off."""
    choice: str | None = None
    context: Context = Context()


class Search(Message):
    scope: Scope
    query: str
    k: int


class Verify(Message):
    request: schemas.VerifyRequest


class Erase(Message):
    tenant: str
    user_id: str
