"""The agent's tools."""

from pydantic import BaseModel, Field


class ToolSettings(BaseModel):
    tool_timeout: float = Field(20, gt=0, description="Seconds for one call to a tool.")
