"""Work that was accepted, and how it stands."""

from typing import Literal

from pydantic import BaseModel

from corrag.schemas.answers import Answer
from corrag.schemas.base import Problem, Share
from corrag.schemas.documents import UploadedDocument


class Job(BaseModel):
    id: str
    kind: Literal["ask", "upload", "delete", "search", "verify", "erase"]
    state: Literal["running", "done", "failed"]
    progress: Share = 0
    answer: Answer | None = None
    documents: list[UploadedDocument] = []
    error: Problem | None = None
