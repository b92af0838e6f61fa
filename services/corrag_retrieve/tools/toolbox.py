"""Every tool, and running calls to them side by side."""

from collections.abc import Sequence

from corrag.messages.tools import Observation, ToolCall, ToolSpec
from corrag.settings import Settings
from corrag_retrieve.tools.base import Bench


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def specs(self, bench: Bench) -> list[ToolSpec]:
        """The tools that are of use in this collection."""
        return []

    def catalog(self, bench: Bench) -> str:
        """The tables that bear on the question, with their columns, for the model to query."""
        return ""

    def run(self, calls: Sequence[ToolCall], bench: Bench) -> list[Observation]:
        """One observation for each call. It never raises."""
        return [Observation(error="There is no such tool.") for _ in calls]
