"""A call to a tool, and what came of it."""

from pydantic import BaseModel, JsonValue

from corrag import schemas
from corrag.messages.evidence import Evidence
from corrag.schemas.graph import GraphFact


class ToolSpec(BaseModel):
    name: str
    description: str
    parameters: dict[str, JsonValue]
    """The JSON Schema of its arguments."""


class ToolCall(BaseModel):
    id: str
    tool: str
    arguments: dict[str, JsonValue]


class Finding(BaseModel):
    """One sentence that a tool vouches for, and what it rests on."""

    text: str
    cells: list[schemas.Cell] = []
    calculations: list[schemas.Calculation] = []
    citations: list[schemas.Citation] = []
    answers: bool = False
    """It plainly answers the whole question, and can be delivered as it stands."""
    disputed: bool = False
    """It gives values on which the sources disagree."""


class Observation(BaseModel):
    findings: list[Finding] = []
    evidence: list[Evidence] = []
    """Passages, rated as the direct path rates them."""
    tables: list[schemas.Table] = []
    graph_facts: list[GraphFact] = []
    revision_ids: set[int] = set()
    """Every revision that it draws on."""
    note: str = ""
    """For the model, and no evidence: that rows were left out, or that nothing matched."""
    error: str | None = None
