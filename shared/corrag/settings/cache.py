"""The answer cache."""

from pydantic import BaseModel, Field


class CacheSettings(BaseModel):
    cache_entries: int = Field(10_000, ge=1, description="Cached answers kept per collection.")
    cache_seconds: int = Field(86_400, ge=1, description="How long a cached answer lives.")
