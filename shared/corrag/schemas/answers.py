"""Questions and their answers."""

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
    trace_id: str = ""
