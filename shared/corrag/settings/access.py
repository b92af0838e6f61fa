"""Who may call, and how often."""

from pydantic import BaseModel, Field, SecretStr


class AccessSettings(BaseModel):
    api_key: SecretStr | None = Field(
        None, description="The admin key. If unset, `corrag up` makes one in the data folder."
    )
