"""Who is calling, and what they may reach."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from corrag import schemas
from corrag.editions import selection
from corrag.messages import Scope
from corrag.store.collections import CollectionRow
from corrag_gateway.backend import Backend
from corrag_gateway.guard import Tenant


@dataclass(frozen=True)
class Caller:
    tenant: str
    key_id: str = "first"

    def collection(self, backend: Backend, name: str) -> CollectionRow:
        return backend.collections.get(self.tenant, name)

    def scope(self, backend: Backend, name: str, wanted: schemas.Metadata) -> Scope:
        selection(wanted)  # a bad filter is refused here, before there is a job
        found = self.collection(backend, name)
        return Scope(
            tenant=self.tenant,
            collection_id=found.id,
            version=found.version,
            pack=found.pack,
            filter=wanted,
        )

    def user(self, named: str | None) -> str | None:
        """The user for whom a request acts."""
        return named

    def owner(self, named: str | None) -> str:
        """Whose conversations a request may see."""
        user = self.user(named)
        return f"user:{user}" if user else f"key:{self.key_id}"


async def _caller(tenant: Tenant) -> Caller:
    return Caller(tenant)


Asker = Annotated[Caller, Depends(_caller)]
Writer = Annotated[Caller, Depends(_caller)]
Admin = Annotated[Caller, Depends(_caller)]
