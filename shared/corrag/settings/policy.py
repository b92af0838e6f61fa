"""The settings that a question can override."""

from pydantic import BaseModel, Field

from corrag.schemas import Scorer, Share
from corrag.schemas.answers import Approach
from corrag.schemas.feedback import Weights


class PolicySettings(BaseModel):
    cache: bool = Field(True, description="Reuse checked answers.")
    threshold: Share = Field(0.5, description="The score that an answer must reach.")
    max_retries: int = Field(2, ge=0, le=5, description="Rounds allowed after the first.")
    evidence_tokens: int = Field(900, ge=100, le=8_000, description="The budget for evidence.")
    scorer: Scorer = Field("grounded", description="`grounded`, `heuristic` or `judge`.")
    mode: Approach = Field("auto", description="`auto`, or always `direct` or `agent`.")
    max_steps: int = Field(4, ge=1, le=12, description="The agent's turns at calling tools.")
    correction: bool = Field(True, description="Off: drafts go out unchecked, as `unverified`.")
    retrieval: bool = Field(True, description="Off: the model answers alone, as `unverified`.")
    score_weights: Weights = Field(
        (1, 1, 1), description="The powers of support, relevance and evidence in the score."
    )


class Policy(PolicySettings):
    """How one question is handled: the server's defaults, with the question's options applied."""

    arm: tuple[int, int] | None = None
    """The experiment that it is part of, and the position of its arm."""

    @property
    def arm_label(self) -> str:
        """For metrics: `A` is an experiment's first arm."""
        return chr(ord("A") + self.arm[1]) if self.arm else "none"

    @property
    def least_evidence(self) -> float:
        """The score from which a passage may back up one that reaches the threshold."""
        return self.threshold / 4

    @property
    def corrective(self) -> bool:
        return self.correction and self.retrieval

    @property
    def checked(self) -> bool:
        return self.corrective and self.scorer != "heuristic"
