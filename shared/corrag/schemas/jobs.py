"""Work that was accepted, and how it stands."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from corrag.schemas.answers import Answer
from corrag.schemas.base import Problem, Share
from corrag.schemas.documents import UploadedDocument

Kind = Literal["ask", "upload", "delete", "search", "verify", "graph", "erase"]


class Job(BaseModel):
    id: str
    kind: Kind
    state: Literal["running", "done", "failed"]
    progress: Share = 0
    answer: Answer | None = None
    documents: list[UploadedDocument] = []
    error: Problem | None = None


class ParkedJob(BaseModel):
    """A job that was set aside. It has failed, and can be replayed."""

    id: str
    kind: Kind
    parked: datetime
    task: str | None
    """The task that it could not get through."""
    attempts: int
    detail: str
