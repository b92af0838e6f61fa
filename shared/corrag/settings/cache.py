"""The answer cache."""

from pydantic import BaseModel, Field

from corrag.schemas import Share


class CacheSettings(BaseModel):
    cache_entries: int = Field(10_000, ge=1, description="Cached answers kept per collection.")
    cache_megabytes: float = Field(128, gt=0, description="All cached answers together.")
    cache_seconds: int = Field(86_400, ge=1, description="How long a cached answer lives.")
    cache_similarity: Share = Field(
        0.85, description="The cosine that a reordered question needs, besides the same terms."
    )
