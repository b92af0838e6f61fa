"""What a tool is."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from corrag.errors import DeadlineExceeded
from corrag.messages.tools import Observation
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.search import Searcher

A = TypeVar("A", bound=BaseModel)

TOO_SLOW = "The tool did not finish in time."


@dataclass(frozen=True)
class Bench:
    """What a tool works with, for one question."""

    question: str
    corpus: Corpus
    searcher: Searcher
    deadline: float
    earlier: Sequence[Observation] = ()
    """What is known so far, the first retrieval included."""

    def check_time(self) -> None:
        """A thread cannot be stopped from outside, so long work calls this between its steps."""
        if time.time() > self.deadline:
            raise DeadlineExceeded(TOO_SLOW)


class Tool(ABC, Generic[A]):
    name: str
    description: str
    arguments: type[A]

    def offered(self, bench: Bench) -> bool:
        """Whether it is of use in this collection."""
        return True

    @abstractmethod
    def run(self, arguments: A, bench: Bench) -> Observation:
        """A `CorragError`'s message is shown to the model, which may try again."""
