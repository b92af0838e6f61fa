"""A/B experiments over per-question settings."""

from datetime import datetime

from pydantic import BaseModel, Field

from corrag.schemas.answers import Options
from corrag.schemas.base import CollectionName, Request

MAX_ARMS = 8


class Arm(Request):
    name: CollectionName
    options: Options = Options()


class ExperimentRequest(Request):
    name: CollectionName
    arms: list[Arm] = Field(
        min_length=2, max_length=MAX_ARMS, description="The first is the control."
    )
    effect: float = Field(
        0.3, ge=0.01, le=4, description="The least difference in satisfaction worth finding."
    )
    spread: float = Field(
        1.0, ge=0.1, le=2, description="The standard deviation expected of users' mean ratings."
    )


class Experiment(ExperimentRequest):
    started_at: datetime
    stopped_at: datetime | None = None


class Estimate(BaseModel):
    """With its 95% confidence interval."""

    value: float
    low: float
    high: float
    n: int
    count: int | None = Field(None, description="For a rate, how many of the n.")


class ArmReport(BaseModel):
    name: str
    users: int
    questions: int
    measures: dict[str, Estimate] = Field(description="Means over users, each counted once.")
    p_value: float | None = Field(None, description="Satisfaction against the control, adjusted.")
    harms: list[str] = Field(
        [], description="The guardrails on which it is worse than the control."
    )


class Report(BaseModel):
    experiment: Experiment
    users_needed: int = Field(
        description="Who have rated, in each arm, at alpha 0.05 and power 0.8."
    )
    arms: list[ArmReport]
    winner: str | None = None
    verdict: str
