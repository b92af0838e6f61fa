"""Which way a question goes, and where the reasoning loop stands."""

from typing import Literal

from pydantic import BaseModel

from corrag.messages.evidence import Evidence
from corrag.messages.tools import Observation, ToolCall, ToolSpec

Reason = Literal[
    "forced",
    "plain_answer",
    "table",
    "nothing_to_work_on",
    "checks_off",
    "analysis",
    "several_parts",
    "thin_evidence",
    "hops",
]
Failure = Literal["no_tools", "no_answer", "fault"]
BUILT_IN_TOOLS = ("search", "query_data", "query_knowledge_graph", "calculate_metrics")
"""They only read the collection. A user's own tool may do anything."""


class Routing(BaseModel):
    agent: bool = False
    reason: Reason = "plain_answer"
    survey: bool = False
    """The graph's facts about what it names are worth giving, even with no analysis of them."""
    failure: Failure | None = None
    """Why the loop handed the question back to the direct path."""


class Action(BaseModel):
    call: ToolCall
    step: int
    thought: str = ""
    observation: Observation | None = None
    """None until the call has been run, or turned down."""
    declined: Literal["repeated", "ungrounded", "malformed", "too_many"] | None = None


class Reasoning(BaseModel):
    closes_at: float
    """The time from which no more tools are called."""
    specs: list[ToolSpec] | None = None
    """None until retrieve has briefed the loop."""
    catalog: str = ""
    passages: list[Evidence] = []
    """Those of the first retrieval that the model may use."""
    actions: list[Action] = []
    closing: bool = False
    """The next call to the model offers no tools, so that it answers."""
    missing: list[str] = []
    """What the last draft left open."""
    last_tokens: int = 0
    """What the latest call to the model cost."""
    tools_refused: bool = False

    @property
    def steps(self) -> int:
        return self.actions[-1].step if self.actions else 0

    def name_of(self, action: Action) -> str:
        """Safe for an event or a metric: a name that the model made up could be any text."""
        offered = {one.name for one in self.specs or []}
        return action.call.tool if action.call.tool in offered else "unknown"

    @property
    def pending(self) -> list[Action]:
        return [one for one in self.actions if one.observation is None]

    @property
    def observations(self) -> list[Observation]:
        return [one.observation for one in self.actions if one.observation]
