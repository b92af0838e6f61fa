"""What an experiment measures of one question."""

from dataclasses import dataclass
from typing import Any

from corrag.schemas import Answer

BOUNDS = {
    "satisfaction": (1, 5),
    "answer_rate": (0, 1),
    "retry_rate": (0, 1),
    "seconds": (0, float("inf")),
    "tokens": (0, float("inf")),
    "error_rate": (0, 1),
    "safety": (1, 5),
}


@dataclass(frozen=True)
class Trial:
    arm: int
    unit: str
    measures: dict[str, float]


def measures_of(result: str | None, error: dict[str, Any] | None) -> dict[str, float]:
    """A question that its asker cancelled is no error."""
    if result is None:
        return {"error_rate": 1} if error and error["status"] >= 500 else {}
    answer = Answer.model_validate_json(result)
    return {
        "answer_rate": float(answer.status in ("answered", "partial", "unverified")),
        "retry_rate": float(len(answer.rounds) > 1),
        "seconds": answer.seconds,
        "tokens": answer.usage.prompt_tokens + answer.usage.completion_tokens,
        "error_rate": 0,
    }
