"""Where the reasoning loop stands."""

from pydantic import BaseModel


class Reasoning(BaseModel):
    reason: str = ""
