"""Deadlines, sizes and numbers of jobs."""

from pydantic import BaseModel, Field


class LimitSettings(BaseModel):
    question_timeout: float = Field(120, gt=0, description="Seconds for a question or a check.")
    upload_timeout: float = Field(86_400, gt=0, description="Seconds to index an upload.")
    parse_timeout: float = Field(600, gt=0, description="Seconds to read one file.")
    database_timeout: float = Field(20, gt=0, description="Seconds for one statement or lock.")
    cache_patience: float = Field(1, gt=0, description="Seconds until a look-up is a miss.")
    drain_seconds: float = Field(20, ge=0, description="How long a stopping gateway serves on.")
    parse_memory_mb: int = Field(4_096, ge=256, description="Memory to read one file.")
    max_file_mb: int = Field(128, ge=1, description="The largest uploaded file.")
    max_json_mb: int = Field(16, ge=1, description="The largest JSON body.")
    max_questions: int = Field(
        800, ge=1, description="Questions, searches and checks under way; half for one tenant."
    )
    max_uploads: int = Field(2_000, ge=1, description="Uploads under way; half for one tenant.")
    llm_concurrency: int = Field(256, ge=1, description="Model calls in flight, over all replicas.")
