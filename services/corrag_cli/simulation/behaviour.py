"""What can be set about the simulated model."""

from dataclasses import dataclass

MODEL = "corrag-simulation"
NOTICE = "This is a simulation: no language model runs here, and its answers are for tests only."


@dataclass(frozen=True)
class Behaviour:
    first_token: float = 0.35
    """Seconds until the first token."""
    per_token: float = 0.015
    answer_tokens: int = 0
    """An answer shorter than this spends the rest as hidden reasoning."""
    fault_rate: float = 0
    """The share of calls that get HTTP 429, 500 or 503, or a stream that breaks off."""
    wrong_rate: float = 0
    """The share of answers with a changed figure or an invented claim."""
    seed: int = 0

    def seconds(self, tokens: int) -> float:
        return self.first_token + self.per_token * tokens
