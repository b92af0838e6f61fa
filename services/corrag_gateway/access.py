"""Who is calling, and what they may reach."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from sqlalchemy import select

from corrag import schemas
from corrag.editions import selection
from corrag.errors import Forbidden, NotFound
from corrag.groups import covers
from corrag.messages import Ask, Scope
from corrag.schemas.keys import Grant, Role
from corrag.settings import Policy
from corrag.store.collections import CollectionRow
from corrag.store.jobs import JobRow
from corrag.store.library import Library
from corrag.store.schema import collections
from corrag_gateway.backend import Backend

_RIGOUR = {"heuristic": 0, "grounded": 1, "judge": 2}


@dataclass(frozen=True)
class Caller:
    grant: Grant

    @property
    def tenant(self) -> str:
        return self.grant.tenant

    @property
    def key_id(self) -> str:
        return self.grant.id

    @property
    def groups(self) -> list[str] | None:
        return self.grant.groups

    @property
    def itself(self) -> str:
        """The owner of what the key does for no user."""
        return f"key:{self.key_id}"

    def require(self, role: Role) -> None:
        if not self.grant.has_role(role):
            raise Forbidden(f"This needs the role {role!r}, and this key has {self.grant.role!r}.")

    def reach(self, collection: str) -> None:
        """The refusal is the same whether or not the collection exists."""
        if not self.grant.reaches(collection):
            raise Forbidden(f"This key is bound to other collections than {collection!r}.")

    def collection(self, backend: Backend, name: str) -> CollectionRow:
        self.reach(name)
        return backend.collections.get(self.tenant, name)

    def collections(self, backend: Backend, name: str | None = None) -> list[schemas.Collection]:
        found = backend.collections.describe(self.tenant, name, self.groups)
        return [one for one in found if self.grant.reaches(one.name)]

    def library(self, backend: Backend) -> Library:
        return Library(backend.database, self.groups)

    def scope(self, backend: Backend, name: str, wanted: schemas.Metadata) -> Scope:
        selection(wanted)  # a bad filter is refused here, before there is a job
        found = self.collection(backend, name)
        return Scope(
            tenant=self.tenant,
            collection_id=found.id,
            version=found.version,
            pack=found.pack,
            filter=wanted,
            groups=self.groups,
        )

    def user(self, named: str | None) -> str | None:
        """The user for whom a request acts."""
        if named is None or self.grant.acts_for(named):
            return named or self.grant.user_id
        if self.grant.user_id:
            raise Forbidden("This key is bound to another user.")
        raise Forbidden("This key cannot name a user. Make one with `user_id` or `any_user`.")

    def owner(self, named: str | None) -> str:
        """Whose conversations a request may see."""
        user = self.user(named)
        return f"user:{user}" if user else self.itself

    def policy(self, backend: Backend, options: schemas.Options) -> Policy:
        usual, wanted = backend.settings.policy(schemas.Options()), backend.settings.policy(options)
        weaker = {
            "threshold": wanted.threshold < usual.threshold,
            "scorer": _RIGOUR[wanted.scorer] < _RIGOUR[usual.scorer],
            "correction": wanted.correction < usual.correction,
            "retrieval": wanted.retrieval < usual.retrieval,
        }
        if any(weaker.values()) and not self.grant.has_role("admin"):
            named = ", ".join(f"options.{name}" for name in weaker if weaker[name])
            raise Forbidden(f"Only an admin key may weaken the checks ({named}).")
        return wanted

    def job(self, backend: Backend, job_id: str) -> JobRow:
        """Another's job is refused in the same words as one that never was."""
        try:
            job = backend.jobs.get(self.tenant, job_id)
        except NotFound:
            job = None
        if job is None or not self.sees(backend, job):
            raise NotFound("There is no such job. Finished jobs are kept for CORRAG_JOB_DAYS days.")
        return job

    def sees(self, backend: Backend, job: JobRow) -> bool:
        """Its own jobs, and a user's that drew on nothing that it may not read."""
        if job.tenant != self.tenant:
            return False
        if job.owner == self.itself:
            return True
        if job.user_id is None or not self.grant.acts_for(job.user_id):
            return False
        if job.kind != "ask":
            return True
        asked = Ask.model_validate_json(job.message).scope
        return covers(self.groups, asked.groups) and self._reaches(backend, asked.collection_id)

    def _reaches(self, backend: Backend, collection_id: int) -> bool:
        if self.grant.collections is None:
            return True
        with backend.database.read() as connection:
            name = connection.scalar(select(collections.c.name).filter_by(id=collection_id))
        return name in self.grant.collections


def _with_role(role: Role) -> Callable[..., Awaitable[Caller]]:
    async def caller(
        request: Request, _documented: Annotated[object, Depends(HTTPBearer(auto_error=False))]
    ) -> Caller:
        found: Caller = request.state.caller
        found.require(role)
        return found

    return caller


Asker = Annotated[Caller, Depends(_with_role("ask"))]
Writer = Annotated[Caller, Depends(_with_role("write"))]
Admin = Annotated[Caller, Depends(_with_role("admin"))]
