"""What memory adds to a question."""

from pydantic import BaseModel

from corrag.schemas import Fact


class Context(BaseModel):
    typed: str | None = None
    """The user's own words, where `Ask.question` is a follow-up made to stand alone."""
    facts: list[Fact] = []
    """What bears on this question, of the person whom it is about."""
    subject: str | None = None
    """That person, if it is not the asker."""
    profile: str = ""
    """A digest of all that is known of that person. Empty if nothing is."""
    history: str = ""
    """The conversation so far, condensed. Empty when the question starts a new topic."""
    route: str | None = None
    urgent: list[str] = []
    """Notices that go before any answer."""
    noted: list[Fact] = []
    """What this very message added to the profile."""
