"""What a tool is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from corrag.messages.tools import Observation
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.search import Searcher

A = TypeVar("A", bound=BaseModel)


@dataclass(frozen=True)
class Bench:
    """What a tool works with, for one question."""

    question: str
    corpus: Corpus
    searcher: Searcher
    deadline: float
    earlier: Sequence[Observation] = ()


class Tool(ABC, Generic[A]):
    name: str
    description: str
    arguments: type[A]

    @abstractmethod
    def run(self, arguments: A, bench: Bench) -> Observation:
        """A `CorragError`'s message is shown to the model, which may try again."""
