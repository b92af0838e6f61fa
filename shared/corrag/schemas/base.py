"""What every body is built from."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

MAX_QUESTION_CHARACTERS = 8_000


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


_NO_CONTROLS = r"^[^\x00-\x1f\x7f]*$"
CollectionName = Annotated[str, StringConstraints(pattern=r"^\w[\w.\-]*$", max_length=100)]
Identifier = Annotated[str, StringConstraints(min_length=1, max_length=500, pattern=_NO_CONTROLS)]
Text = Annotated[str, StringConstraints(max_length=2**31)]
"""The bound makes pydantic refuse half a surrogate pair, which a plain `str` lets through."""
Line = Annotated[str, StringConstraints(max_length=1_000, pattern=r"^[^\x00]*$")]
Question = Annotated[
    str,
    StringConstraints(max_length=MAX_QUESTION_CHARACTERS, pattern=r"^[^\x00]*$"),
    AfterValidator(not_blank),
]
Scalar = Line | bool | int | Annotated[float, Field(allow_inf_nan=False)]
Metadata = Annotated[
    dict[Identifier, Scalar | Annotated[list[Scalar], Field(max_length=200)]],
    Field(max_length=50, fail_fast=True),
]
Share = Annotated[float, Field(ge=0, le=1)]


class Request(BaseModel):
    """An unknown field is refused, so a misspelt one never passes for the default."""

    model_config = ConfigDict(extra="forbid")


class Usage(BaseModel):
    llm_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


class Problem(BaseModel):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
