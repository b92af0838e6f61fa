"""Checking a caller's own answer."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from corrag.schemas.base import Question, Request, Text, not_blank

MAX_ANSWER_CHARACTERS = 20_000
MAX_EVIDENCE_CHARACTERS = 1_000_000


def _within_evidence_limit(texts: list[str]) -> list[str]:
    if sum(map(len, texts)) > MAX_EVIDENCE_CHARACTERS:
        raise ValueError(f"it holds more than {MAX_EVIDENCE_CHARACTERS:,} characters")
    return texts


class VerifyRequest(Request):
    answer: Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS), AfterValidator(not_blank)]
    evidence: Annotated[
        list[Text], Field(max_length=10_000), AfterValidator(_within_evidence_limit)
    ]
    question: Question | None = None


class Claim(BaseModel):
    text: str
    supported: bool
    score: float
    why: str | None = Field(None, description="What is unsupported.")
    evidence: int | None = Field(None, description="The position of the text that supports it.")
    quote: str | None = None


class Verification(BaseModel):
    supported: bool
    score: float
    claims: list[Claim]
