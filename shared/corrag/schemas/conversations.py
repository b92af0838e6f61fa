"""Past questions and their answers."""

from datetime import datetime

from pydantic import BaseModel, Field

from corrag.schemas.answers import Answer
from corrag.schemas.base import Problem
from corrag.schemas.memory import Fact


class Turn(BaseModel):
    id: str = Field(description="That of its job, and of its answer.")
    question: str
    asked_at: datetime
    answer: Answer | None = None
    error: Problem | None = None
    rating: int | None = None


class ConversationSummary(BaseModel):
    id: str
    title: str = Field(description="The start of its first question.")
    updated_at: datetime


class Conversation(BaseModel):
    id: str
    collection: str
    turns: list[Turn]


class Export(BaseModel):
    user_id: str
    facts: list[Fact]
    conversations: list[Conversation]
