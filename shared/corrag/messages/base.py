"""What every message carries."""

import math
from typing import Literal

from pydantic import BaseModel


class Ticket(BaseModel):
    """A message's right to work on a job. Each hop spends one, so a copy finds it spent."""

    job_id: str
    attempt: int = 0
    hop: int = 0
    deadline: float
    alone_in: str | None = None
    """The service that the job seems to kill, where it runs with no other beside it."""
    solo: bool = False
    """For load tests: the job ends with its first task, which reports its times."""

    def next(self) -> "Ticket":
        return self.model_copy(update={"hop": self.hop + 1})


class Message(BaseModel):
    version: Literal[1] = 1
    ticket: Ticket | None = None
    trace: dict[str, str] = {}
    sent: float | None = None

    @property
    def job_id(self) -> str:
        return self.ticket.job_id if self.ticket else ""

    @property
    def deadline(self) -> float:
        return self.ticket.deadline if self.ticket else math.inf
