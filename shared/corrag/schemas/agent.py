"""How a hard question was worked through."""

from pydantic import BaseModel, Field, JsonValue


class Step(BaseModel):
    number: int = Field(1, description="Calls that ran side by side share it.")
    thought: str = Field("", description="The model's own words. Unchecked, and no answer.")
    tool: str
    arguments: dict[str, JsonValue] = {}
    observation: str = Field("", description="The beginning of what the tool returned.")
    error: str | None = None


class Reflection(BaseModel):
    confidence: float = Field(description="The answer's score times its completeness.")
    needs_improvement: bool
    completeness: float = Field(description="The share of the question's parts that it answers.")
    missing: list[str] = Field([], description="What it leaves open.")
    sufficient: bool = Field(description="Whether the evidence bore out enough to answer from.")
