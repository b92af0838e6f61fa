"""What is known of a person."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, Field

from corrag.schemas.base import Request


class Fact(BaseModel):
    id: str = ""
    slot: str
    value: str = Field(description="In the user's own words, with its dose or reading.")
    quote: str = Field(description="What the user said, verbatim.")
    concept: str = Field("", description="The same for every name of one thing.")
    about: str | None = Field(None, description="Whom it is about, if not the user.")
    stated_at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Profile(BaseModel):
    facts: list[Fact]
    slots: list[str] = Field(description="The slots of the collection's pack.")


class FactRequest(Request):
    slot: Annotated[str, Field(max_length=50)]
    value: Annotated[
        str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*[^\x00-\x20][^\x00-\x1f]*$")
    ]
