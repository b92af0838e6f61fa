"""Packs, profiles and conversations."""

from pathlib import Path

from pydantic import BaseModel, Field


class MemorySettings(BaseModel):
    packs_dir: Path | None = Field(
        None, description="Your own packs. If unset, `packs` in the data folder."
    )
    profile_days: float = Field(365, gt=0, description="How long a fact is kept once stated.")
    job_days: float = Field(30, gt=0, description="How long conversations and jobs are kept.")
    profile_tokens: int = Field(200, ge=0, description="The budget for facts about a person.")
    history_tokens: int = Field(350, ge=0, description="The budget for earlier turns.")
