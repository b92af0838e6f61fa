"""Codes that sign a browser in once, each in exchange for a key of its own."""

import hashlib
import logging
import secrets
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from redis import RedisError

from corrag.errors import Unauthorized, Unavailable
from corrag.schemas.keys import Grant, NewKey
from corrag_gateway.access import Admin
from corrag_gateway.backend import Services
from corrag_gateway.keyring import FIRST, Keyring

router = APIRouter(tags=["keys"])

CODE_SECONDS = 600
_SPENT = "This address has expired or was used already. `corrag open` gives a new one."
_log = logging.getLogger("corrag.gateway")


class SignInCode(BaseModel):
    code: str = Field(description="Open `/#code=CODE` in a browser.")
    expires_in: int = CODE_SECONDS


@router.post("/v1/sign-in-codes", status_code=201)
async def create_sign_in_code(caller: Admin, backend: Services, response: Response) -> SignInCode:
    """A code that signs one browser in to the page, with the rights of this key."""
    code = secrets.token_urlsafe(24)
    await backend.redis.set(_place(code), caller.grant.model_dump_json(), ex=CODE_SECONDS)
    response.headers["Cache-Control"] = "no-store"
    return SignInCode(code=code)


@router.post("/sign-in", status_code=201, include_in_schema=False)
async def sign_in(
    backend: Services, response: Response, sign_in_code: Annotated[str, Header()] = ""
) -> NewKey:
    """The code comes in a header, so that a caller with no key has no body read."""
    try:
        stored = await backend.redis.getdel(_place(sign_in_code))
    except (RedisError, OSError):
        raise Unavailable("Redis cannot be reached.") from None
    if stored is None:
        raise Unauthorized(_SPENT)
    keyring = Keyring(backend.database, backend.settings)
    response.headers["Cache-Control"] = "no-store"
    return await run_in_threadpool(_key_like, Grant.model_validate_json(stored), keyring)


def _key_like(maker: Grant, keyring: Keyring) -> NewKey:
    if maker.id != FIRST and all(one.revoked for one in keyring.listed(id=maker.id)):
        raise Unauthorized(_SPENT)
    grant = maker.model_copy(update={"id": secrets.token_hex(6), "name": "web page"})
    _log.info("key created", extra={"key": grant.id, "by": maker.id})
    return keyring.create(grant, maker.id)


def _place(code: str) -> str:
    return f"corrag:sign-in:{hashlib.sha256(code.encode()).hexdigest()}"
