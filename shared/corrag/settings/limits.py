"""Deadlines and sizes of jobs."""

from pydantic import BaseModel, Field


class LimitSettings(BaseModel):
    question_timeout: float = Field(120, gt=0, description="Seconds for a question or a check.")
    upload_timeout: float = Field(86_400, gt=0, description="Seconds to index an upload.")
    parse_timeout: float = Field(600, gt=0, description="Seconds to read one file.")
    parse_memory_mb: int = Field(4_096, ge=256, description="Memory to read one file.")
    max_file_mb: int = Field(128, ge=1, description="The largest uploaded file.")
    max_json_mb: int = Field(16, ge=1, description="The largest JSON body.")
