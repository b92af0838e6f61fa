"""How a hard question was worked through."""

from pydantic import BaseModel, JsonValue


class Step(BaseModel):
    thought: str = ""
    tool: str
    arguments: dict[str, JsonValue] = {}
    observation: str = ""
    error: str | None = None


class Reflection(BaseModel):
    confidence: float
    needs_improvement: bool
