"""API keys, and what each may do."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field, StringConstraints

from corrag.groups import covers
from corrag.schemas.base import CollectionName, Identifier, Line, Request

Role = Literal["ask", "write", "admin"]
Group = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f]+$", max_length=100)]


class KeyRequest(Request):
    role: Role = "ask"
    name: Line = Field("", description="What it is for.")
    tenant: CollectionName | None = Field(None, description="Only the first key may name another.")
    user_id: Identifier | None = Field(None, description="The one user for whom it acts.")
    any_user: bool = Field(False, description="It may act for any user. An admin key always may.")
    collections: list[CollectionName] | None = Field(
        None, min_length=1, max_length=200, description="If absent, those of its maker."
    )
    groups: list[Group] | None = Field(
        None, max_length=100, description="If absent, none; for an admin key, those of its maker."
    )
    all_groups: bool = Field(False, description="It may read every document.")
    rate: int | None = Field(None, ge=0, le=10**9, description="Requests a minute; 0: no limit.")


class Grant(BaseModel):
    """What a key may do."""

    id: str
    name: str = ""
    tenant: str
    role: Role = "ask"
    user_id: str | None = Field(None, description="The one user for whom it acts.")
    any_user: bool = False
    collections: list[str] | None = Field(None, description="Null for all of the tenant's.")
    groups: list[str] | None = Field([], description="Null if it may read every document.")
    rate: int = Field(0, description="Requests a minute; 0 for no limit.")

    def has_role(self, role: Role) -> bool:
        """Each role includes those before it."""
        return get_args(Role).index(self.role) >= get_args(Role).index(role)

    def acts_for(self, user_id: str) -> bool:
        return self.any_user or user_id == self.user_id

    def reaches(self, collection: str) -> bool:
        return covers(self.collections, [collection])

    def lacks(self, other: "Grant") -> list[str]:
        """The fields in which the other has more than this one."""
        held = {
            "tenant": self.tenant == other.tenant,
            "role": self.has_role(other.role),
            "user_id": other.user_id is None or self.acts_for(other.user_id),
            "any_user": self.any_user or not other.any_user,
            "collections": covers(self.collections, other.collections),
            "groups": covers(self.groups, other.groups),
            "rate": not self.rate or 0 < other.rate <= self.rate,
        }
        return [name for name, enough in held.items() if not enough]


class Key(Grant):
    created: datetime
    created_by: str = Field(description="The id of the key that made it.")
    revoked: datetime | None = None


class NewKey(Key):
    key: str = Field(description="The secret. It is shown this once.")
