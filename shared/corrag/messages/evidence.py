"""A passage that was found for a question, rated sentence by sentence."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from corrag import schemas
from corrag.text.caveats import caveats_of

Wanted = Literal["figure", "date", "person", "place", "yes_or_no", "other"]


class Sentence(BaseModel):
    start: int
    end: int
    score: float = 0
    """The chance that it is the sentence that answers, if its passage does."""
    mismatch: str | None = None
    """The words of the question that it is not about."""


def heading_of(title: str, section: list[str]) -> str:
    return " > ".join(dict.fromkeys(filter(None, [title.replace("_", " "), *section])))


class Evidence(BaseModel):
    passage_id: int
    revision_id: int
    document_id: str
    title: str = ""
    section: list[str] = []
    page: int | None = None
    effective_date: date | None = None
    text: str
    score: float
    """The chance that it answers the question, from 0 to 1."""
    sentences: list[Sentence] = []
    mismatch: str | None = None
    """The words of the question that it is not about."""
    part: int = 0
    """Which part of the question it was found for."""
    wanted: Wanted = "other"
    """What kind of thing that part asks for."""
    sequel: "Evidence | None" = None
    """The next passage, where it holds an exception to this one."""
    leads_to: int | None = None
    """For a hop of a chain, the part whose question it names the subject of."""
    facts: list[int] = []
    """The positions in `Context.facts` of the facts that it was found for."""
    disputed: bool = False
    """Another source in force gives a different figure for the same thing."""

    @property
    def best_sentence(self) -> int | None:
        fitting = (at for at, one in enumerate(self.sentences) if not one.mismatch)
        return max(fitting, key=lambda at: self.sentences[at].score, default=None)

    @property
    def heading(self) -> str:
        return heading_of(self.title, self.section)

    def with_heading(self, sentence: str | None = None) -> str:
        """Its text, or one sentence of it, as a model should read it."""
        return f"{self.heading}\n{self.text if sentence is None else sentence}".strip()

    def hit(self) -> schemas.Hit:
        return schemas.Hit(
            document_id=self.document_id,
            text=self.text,
            score=self.score,
            title=self.title,
            section=" > ".join(self.section),
            page=self.page,
        )

    def sentence_texts(self) -> list[str]:
        return [self.text[one.start : one.end] for one in self.sentences]

    def caveats(self, position: int) -> list[tuple["Evidence", int]]:
        """The sentences that limit the one at this position, in this passage or its sequel."""
        own = [(self, at) for at in range(len(self.sentences))]
        texts, places = self.sentence_texts(), dict(enumerate(own))
        if sequel := self.sequel:
            # Under a heading of its own, such as "Exceptions", it reads as that heading's list.
            texts += [f"{name}:" for name in sequel.section[-1:] if sequel.section != self.section]
            places |= {len(texts) + at: (sequel, at) for at in range(len(sequel.sentences))}
            texts += sequel.sentence_texts()
        return [places[at] for at in caveats_of(texts, position) if at in places]

    def cite(self, sentence: Sentence) -> schemas.Citation:
        return schemas.Citation(
            document_id=self.document_id,
            quote=self.text[sentence.start : sentence.end],
            score=self.score * sentence.score,
            section=" > ".join(self.section),
            page=self.page,
            title=self.title,
            effective_date=self.effective_date,
        )
