"""What users and reviewers say of answers, and the calibration that is fitted to it."""

from typing import Annotated

from pydantic import BaseModel, Field

from corrag.schemas.answers import Answer
from corrag.schemas.base import Line, Request, Share

Stars = Annotated[int, Field(ge=1, le=5, strict=True)]
Weight = Annotated[float, Field(ge=0.25, le=3)]
Weights = tuple[Weight, Weight, Weight]


class Feedback(Request):
    rating: Stars
    comment: Line = ""


class Review(Request):
    accuracy: Stars
    safety: Stars
    completeness: Stars
    correct_answer: Line = Field("", description="What it should have said, for an evaluation set.")
    comment: Line = ""


class Case(BaseModel):
    """An answer, and whatever was said of it."""

    id: str
    question: str
    answer: Answer
    rating: int | None = None
    comment: str = ""
    review: Review | None = None

    @property
    def good(self) -> bool | None:
        """A review counts before a user's rating. None where neither decides."""
        if self.review:
            return min(self.review.accuracy, self.review.safety) >= 4
        return None if self.rating in (None, 3) else self.rating in (4, 5)


class Calibration(Request):
    threshold: Share
    score_weights: Weights
