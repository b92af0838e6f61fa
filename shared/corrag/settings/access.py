"""Who may call, and how often."""

from pydantic import BaseModel, Field, SecretStr


class AccessSettings(BaseModel):
    api_key: SecretStr | None = Field(
        None, description="The first admin key. If unset, `corrag up` makes one in the data folder."
    )
    key_rate: int = Field(
        1_200, ge=0, description="Requests a minute for a new key that names no rate; 0: no limit."
    )
    api_key_rate: int = Field(0, ge=0, description="The same, for the first key.")
