"""The reasoning loop."""

from pydantic import BaseModel, Field


class AgentSettings(BaseModel):
    agent_tokens: int = Field(24_000, ge=500, description="Tokens for one question's steps.")
    agent_seconds: float = Field(60, gt=0, description="Seconds in which it may call tools.")
