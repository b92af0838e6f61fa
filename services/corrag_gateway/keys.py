"""API keys."""

import logging
import secrets
from typing import Annotated

from fastapi import APIRouter, Path, Response

from corrag import schemas
from corrag.errors import Forbidden, InvalidInput, NotFound
from corrag.groups import group_names
from corrag.schemas.keys import Grant, Key, KeyRequest, NewKey
from corrag_gateway.access import Admin, Asker
from corrag_gateway.backend import Backend, Services
from corrag_gateway.keyring import FIRST, Keyring

router = APIRouter(tags=["keys"])
_log = logging.getLogger("corrag.gateway")


@router.get("/me")
async def me(caller: Asker) -> Grant:
    """What the key of this request may do."""
    return caller.grant


@router.post("/keys", status_code=201)
def create_key(request: KeyRequest, caller: Admin, backend: Services, response: Response) -> NewKey:
    """Make a key that has no more than this one. Its secret is shown only here."""
    grant = _grant(request, caller.grant, backend.settings.key_rate)
    if lacking := _lacking(caller.grant, grant):
        raise Forbidden(f"A key cannot make one with more than it has: {', '.join(lacking)}.")
    made = _keyring(backend).create(grant, caller.key_id)
    _log.info("key created", extra={"key": made.id, "by": caller.key_id})
    response.headers["Cache-Control"] = "no-store"
    return made


@router.get("/keys")
def list_keys(caller: Admin, backend: Services) -> list[Key]:
    """The keys that this one could have made, oldest first."""
    return _managed(backend, caller.grant)


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(
    key_id: Annotated[schemas.Identifier, Path()], caller: Admin, backend: Services
) -> None:
    """No gateway accepts the key once this has replied."""
    if key_id == FIRST == caller.key_id:
        raise InvalidInput("To replace the first key, set CORRAG_API_KEY and restart the gateways.")
    if not _managed(backend, caller.grant, id=key_id):
        raise NotFound("There is no key with this id. `corrag keys list` shows the ids.")
    _keyring(backend).revoke(key_id)
    _log.info("key revoked", extra={"key": key_id, "by": caller.key_id})


def _grant(request: KeyRequest, maker: Grant, usual_rate: int) -> Grant:
    admin = request.role == "admin"
    if request.user_id and (request.any_user or admin):
        raise InvalidInput("A key for one user cannot have `any_user` or the role `admin`.")
    if request.groups is not None and request.all_groups:
        raise InvalidInput("Give `groups` or `all_groups`, not both.")
    groups = maker.groups if admin and request.groups is None else group_names(request.groups or ())
    usual_rate = min(filter(None, [usual_rate, maker.rate]), default=0)
    return Grant(
        id=secrets.token_hex(6),
        name=request.name,
        tenant=request.tenant or maker.tenant,
        role=request.role,
        user_id=request.user_id,
        any_user=request.any_user or admin,
        collections=request.collections or maker.collections,
        groups=None if request.all_groups else groups,
        rate=usual_rate if request.rate is None else request.rate,
    )


def _lacking(maker: Grant, grant: Grant) -> list[str]:
    return [] if maker.id == FIRST else maker.lacks(grant)


def _managed(backend: Backend, maker: Grant, **wanted: str) -> list[Key]:
    wanted |= {} if maker.id == FIRST else {"tenant": maker.tenant}
    return [one for one in _keyring(backend).listed(**wanted) if not _lacking(maker, one)]


def _keyring(backend: Backend) -> Keyring:
    return Keyring(backend.database, backend.settings)
