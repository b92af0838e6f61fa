"""The reasoning loop."""

from pydantic import BaseModel, Field


class AgentSettings(BaseModel):
    agent_tokens: int = Field(12_000, ge=500, description="Tokens for one question's steps.")
