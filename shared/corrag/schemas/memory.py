"""What is known of a user: facts, and conversations."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field


class Fact(BaseModel):
    id: str = ""
    slot: str
    value: str = Field(description="In the user's own words, with its dose or reading.")
    quote: str = Field(description="What the user said, verbatim.")
    concept: str = Field("", description="The same for every name of one thing.")
    about: str | None = Field(None, description="Whom it is about, if not the user.")
    stated_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
