"""Where things are kept, and how they are reached."""

from pathlib import Path

import platformdirs
from pydantic import BaseModel, Field, SecretStr


class StoreSettings(BaseModel):
    data_dir: Path = Field(
        platformdirs.user_data_path("corrag"), description="Records, index, key and logs."
    )
    cache_dir: Path = Field(
        platformdirs.user_cache_path("corrag"), description="Converted models and fetched programs."
    )
    redis_url: SecretStr | None = Field(None, description="If unset, `corrag up` starts a Redis.")
    database_url: SecretStr | None = Field(
        None, description="A SQLAlchemy URL. If unset, SQLite in the data folder."
    )
    qdrant_url: str | None = Field(None, description="If unset, Qdrant Edge in the data folder.")
    qdrant_api_key: SecretStr | None = Field(None, description="The Qdrant server's key.")
