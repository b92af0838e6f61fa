"""Questions and their answers."""

import math
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from corrag.schemas.agent import Reflection, Step
from corrag.schemas.base import (
    CollectionName,
    Identifier,
    Line,
    Metadata,
    Question,
    Request,
    Share,
    Usage,
)
from corrag.schemas.documents import Hit, Table
from corrag.schemas.graph import GraphFact
from corrag.schemas.memory import Fact

MAX_HISTORY = 50

Status = Literal["answered", "partial", "clarify", "no_answer", "unverified"]
Mode = Literal["direct", "table", "agent", "llm_only"]
Approach = Literal["auto", "direct", "agent"]
Scorer = Literal["grounded", "heuristic", "judge"]


class Options(Request):
    """Settings for one question. What is left out takes the server's default."""

    cache: bool | None = None
    threshold: Share | None = None
    max_retries: int | None = Field(None, ge=0, le=5)
    evidence_tokens: int | None = Field(None, ge=100, le=8_000)
    scorer: Scorer | None = None
    mode: Approach | None = Field(None, description="Forces the direct path, or the agent.")
    max_steps: int | None = Field(None, ge=1, le=12)
    correction: bool | None = Field(
        None, description="Off: the first draft is returned unchecked, as `unverified`."
    )
    retrieval: bool | None = Field(
        None, description="Off: the language model answers alone, as `unverified`."
    )


class AskRequest(Request):
    collection: CollectionName
    question: Question
    user_id: Identifier | None = None
    conversation_id: Identifier | None = None
    history: list[Question] | None = Field(
        None,
        max_length=MAX_HISTORY,
        description="The user's earlier messages, where the caller keeps the conversation.",
    )
    choice: Line | None = Field(None, description="The id or the label of an offered choice.")
    filter: Metadata = {}
    options: Options = Options()


class Citation(BaseModel):
    document_id: str
    quote: str
    section: str = ""
    page: int | None = None
    title: str = ""
    effective_date: date | None = None
    score: float = Field(0, description="The chance that this quote answers the question.")


class AnswerSentence(BaseModel):
    text: str
    citations: list[int] = Field(description="Positions in the answer's `citations`.")


class Cell(BaseModel):
    document_id: str
    table_id: str
    row: int = Field(description="Its position in the table's `rows`.")
    column: int = Field(description="Its position in the table's `columns`.")
    value: str
    row_label: str = ""
    column_label: str = ""


class Calculation(BaseModel):
    formula: str
    inputs: dict[str, str]
    result: str


class Choice(BaseModel):
    id: str
    label: str


class Rejection(BaseModel):
    claim: str
    why: str


class ScoreParts(BaseModel):
    support: float = Field(0, description="How well the evidence bears the draft out.")
    relevance: float = Field(0, description="How well the draft answers the question.")
    evidence: float = Field(0, description="How well the best evidence fits the question.")
    judge: float | None = None
    profile: float | None = Field(
        None, description="Of the facts that the sources speak to, the share that it takes in."
    )

    def weighted(self, weights: tuple[float, float, float], kept: float = 1) -> float:
        """The score. `kept` is the share of a draft's sentences that passed."""
        return math.prod(map(math.pow, self.factors(kept), weights))

    def factors(self, kept: float = 1) -> tuple[float, float, float]:
        # Half from the verdicts and half from their strength, so a sound paraphrase loses little.
        return (kept + self.support) / 2, self.relevance, self.evidence


class Round(BaseModel):
    query: str
    score: float
    document_ids: list[str]
    parts: ScoreParts = ScoreParts()
    outcome: str = Field("", description="`passed`, or why the round fell short.")
    usage: Usage = Usage()
    seconds: dict[str, float] = Field({}, description="Working time, by stage.")


class Answer(BaseModel):
    id: str = ""
    conversation_id: str = ""
    text: str
    status: Status
    score: float = 0
    parts: ScoreParts = ScoreParts()
    reason: str | None = Field(None, description="Why it is not `answered`.")
    urgent: list[str] = Field([], description="The notices with which `text` begins.")
    notices: list[str] = Field([], description="What to know about how the answer was made.")
    resolved_question: str | None = Field(None, description="A follow-up, as it was understood.")
    facts_used: list[Fact] = Field([], description="The facts about the person that shaped it.")
    mode: Mode = "direct"
    mode_reason: str = Field("", description="Why it took that mode.")
    steps: list[Step] = []
    reflection: Reflection | None = None
    graph_facts: list[GraphFact] = []
    cache: Literal["miss", "exact", "semantic"] = "miss"
    rejected: list[Rejection] = []
    citations: list[Citation] = []
    sentences: list[AnswerSentence] = Field([], description="Those of `text`, with their sources.")
    evidence: list[Hit] = []
    cells: list[Cell] = []
    tables: list[Table] = []
    calculations: list[Calculation] = []
    choices: list[Choice] = []
    rounds: list[Round] = []
    usage: Usage = Usage()
    changed_sources: dict[str, Literal["replaced", "deleted"]] = Field(
        {}, description="The documents that it drew on, and what has become of them since."
    )
    seconds: float = Field(0, description="From the question's acceptance to this answer.")
    trace_id: str = ""
