"""What a run is to do."""

import math
from pathlib import Path

from pydantic import BaseModel

PATIENCE = 60
"""Seconds after which a request counts as an error."""
_SHORTEST_STEP = 1.5


class Plan(BaseModel):
    service: str
    seconds: float
    users: int
    data_dir: Path | None = None
    tenant: str = ""
    collection: str = ""

    @property
    def steps(self) -> list[int]:
        """The callers at each step. They double, or grow faster in a short run."""
        doublings = math.ceil(math.log2(self.users))
        rises = min(doublings, max(int(self.seconds / _SHORTEST_STEP) - 1, 1))
        return sorted({1, *(round(self.users ** (at / rises)) for at in range(1, rises + 1))})
